"""Which videos a row's `file` cell may name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sitegen.curation.text import fold, tidy


class VideoNames:
    """The ways in which people write the names of some videos."""

    def __init__(self, videos: Iterable[tuple[str, str, str]]) -> None:
        """Each video is a key, its path within the folder that was built, and its full path."""
        self._exact: defaultdict[str, list[str]] = defaultdict(list)
        self._whole: defaultdict[str, list[str]] = defaultdict(list)
        self._endings: defaultdict[str, list[str]] = defaultdict(list)
        self._stems: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        self._unplaced: defaultdict[str, list[str]] = defaultdict(list)
        for key, name, path in videos:
            folded = name_key(name)
            self._exact[_spelling(name)].append(key)
            self._whole[folded].append(key)
            self._stems[_stem(folded)].append((key, folded))
            for ending in {*_endings(folded), *_endings(name_key(path))}:
                self._endings[ending].append(key)
            if not path:
                self._unplaced[folded].append(key)

    def find(self, name: str) -> list[str]:
        """The videos with that path, or else those whose paths end with it.

        A longer path must be where the video really is, if we know: "private/reel.mp4" may be
        another reel.
        """
        folded = fold(path := _spelling(name))
        found = self._exact.get(path) or self._whole.get(folded) or self._endings.get(folded)
        found = found or [key for end in _endings(folded) for key in self._unplaced.get(end, ())]
        return list(dict.fromkeys(found))

    def near(self, name: str) -> list[str]:
        """The videos that it would name but for its suffix or a folder too many."""
        folded = name_key(name)
        namesakes = self._stems.get(_stem(folded)) or self._stems.get(folded.rpartition("/")[2], [])
        return [key for key, video in namesakes if _folders_agree(folded, video)]


@lru_cache(maxsize=8192)  # A build asks for each name many times over.
def name_key(name: str) -> str:
    """The same for every spelling of one path."""
    return fold(_spelling(name))


@lru_cache(maxsize=8192)
def _spelling(name: str) -> str:
    # Windows puts quotation marks around a copied path.
    parts = tidy(name).strip('"').replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", "."))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rsplit(".", 1)[0]


def _folders_agree(path: str, other: str) -> bool:
    """False for 1962/reel.mp4 and 1963/reel.mp4, which are different videos and no slip."""
    pairs = zip(path.split("/")[-2::-1], other.split("/")[-2::-1], strict=False)
    return all(one == another for one, another in pairs)


def _endings(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.partition("/")[2]
