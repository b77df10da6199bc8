"""Knowing a file by all of its content."""

import stat
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.sources.finding import Found
from sitegen.store.digests import content_hash, digest
from sitegen.summary import Summary


@dataclass(frozen=True)
class Source:
    """A master that is named in this build, and mounted. `Master` explains the fields."""

    found: Found
    size: int
    stamp: str
    content: str
    summarised: "Summarised | None" = None


@dataclass(frozen=True)
class Summarised:
    """A video's summary, and the folder in the cache that its paths are relative to."""

    summary: Summary
    folder: Path
    video: Path
    content: str
    cache: Path
    copy: str
    """The key of its copy in the cache."""


def identify(found: Found, contents: Mapping[str, str]) -> Source:
    """Read a recording through, unless its stamp is among those whose `contents` are known."""
    try:
        statuses = [part.stat() for part in found.parts]
        if not stat.S_ISREG(statuses[0].st_mode):
            raise SitegenError(f"{found.path}: this is a pipe or a device. Save it as a file.")
        stamp = digest(found.path, [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in statuses])
        content = contents.get(stamp) or content_hash(*found.parts)
    except OSError as error:
        raise unreadable(found.path, error) from error
    return Source(found, sum(status.st_size for status in statuses), stamp, content)


def unreadable(path: Path, error: OSError) -> SitegenError:
    return SitegenError(
        f"{path}: {error.strerror}. Check its name and permissions, and that its disk is mounted."
    )
