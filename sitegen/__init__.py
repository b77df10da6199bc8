"""Turn videos into static summary sites.

`build` does all that the command does. `summarise` and `render` are its two steps.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitegen.api import build as build
    from sitegen.api import read_summary as read_summary
    from sitegen.api import render as render
    from sitegen.api import summarise as summarise
    from sitegen.building.report import Outcome as Outcome
    from sitegen.building.report import Progress as Progress
    from sitegen.building.report import Report as Report
    from sitegen.errors import SitegenError as SitegenError
    from sitegen.settings import AnalysisSettings as AnalysisSettings
    from sitegen.settings import CopySettings as CopySettings
    from sitegen.settings import Settings as Settings
    from sitegen.settings import SiteSettings as SiteSettings
    from sitegen.sources.identifying import Summarised as Summarised
    from sitegen.summary import Details as Details
    from sitegen.summary import Summary as Summary

# Each is imported on first use, since `sitegen --help` and every worker pass through here.
_HOMES = {
    **dict.fromkeys(("build", "read_summary", "render", "summarise"), "api"),
    **dict.fromkeys(("Outcome", "Progress", "Report"), "building.report"),
    "Summarised": "sources.identifying",
    "SitegenError": "errors",
    **dict.fromkeys(("AnalysisSettings", "CopySettings", "Settings", "SiteSettings"), "settings"),
    **dict.fromkeys(("Details", "Summary"), "summary"),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sitegen' has no attribute {name!r}")
    return getattr(import_module(f"sitegen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
