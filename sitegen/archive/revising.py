"""From a video's analysis to the summary that is published.

The site keeps each analysis for later edits, unless it would tell what is hidden. Then only the
cache has it, and if that is lost too, edits start from the published summary.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from sitegen.archive.ledger import BASIS_FILE
from sitegen.archive.planning import Page
from sitegen.curation.applying import apply_corrections, correct_again
from sitegen.curation.corrections import Action
from sitegen.errors import SitegenError
from sitegen.subtitles.reading import read_subtitles
from sitegen.summary import VIDEO_FILE, Summary, read_summary


@dataclass(frozen=True)
class Revision:
    """`hides` and `provisional` are as in the video's `Record`."""

    summary: Summary
    basis: Summary | None
    """The analysis with its name and subtitles, if the site may keep it."""
    hides: int
    provisional: bool
    warnings: list[str]
    """For the curator alone: they may name local paths and what was hidden."""


def find_analysis(published: Path, cached: Path) -> Summary | None:
    """The uncorrected summary of a published video, from its folder or its cache entry."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((published / BASIS_FILE).read_bytes(), type=Summary)
    with suppress(OSError, msgspec.DecodeError):
        return replace(read_summary(cached), subtitles=read_summary(published).subtitles)
    return None


def revise(analysis: Summary | None, page: Page, published: Path) -> Revision:
    """Apply the page's edits. `published` is its folder in the site, which a new video lacks."""
    name, recipe, record = page.identity.name, page.recipe, page.record
    start = analysis or read_summary(published)
    warnings = [f"{name}: {warning}" for warning in start.warnings]
    subtitles = list(start.subtitles) if page.subtitles is None else []
    for file in page.subtitles or ():
        read = read_subtitles(file)
        subtitles += [read.subtitles] if read.subtitles else []
        warnings += read.warnings
    source = replace(start.source, name=recipe.file_name)
    start = replace(start, source=source, subtitles=tuple(subtitles))

    rows = page.corrections or ()
    hides, provisional = sum(row.action is Action.HIDE for row in rows), analysis is None
    if analysis and page.corrections is not None:
        corrected = apply_corrections(start, rows)
        summary = corrected.summary
        warnings += corrected.warnings
    elif record is None or record.recipe.analysis != recipe.analysis:
        raise SitegenError(
            f"{name}: its new summary would lose its corrections. Give --corrections again."
        )
    elif page.corrections_changed:
        corrected = correct_again(start, rows, record.hides)
        summary = corrected.summary
        warnings += corrected.warnings
        warnings.append(
            f"{name}: the cache no longer has its analysis, so what was hidden or kept stays so, "
            "even without its row. Build from its master to apply the corrections in full."
        )
    else:
        summary = replace(read_summary(published), source=source, subtitles=start.subtitles)
        hides, provisional = record.hides, record.provisional
    summary = replace(summary, details=recipe.edits.details, video=recipe.hosted_at or VIDEO_FILE)
    basis = start if analysis and not (hides or provisional) else None
    return Revision(summary, basis, hides, provisional, warnings)
