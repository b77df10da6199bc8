"""What the collection can be filtered by: decade, subject and creator."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.site.collection_words import fold
from sitegen.summary import Details

UNDATED = "undated"
_SEPARATOR = re.compile(r"[;|\n]")
# Not the comma of "World War, 1939-1945" or of "Soho (London, England)".
_LIST_COMMA = re.compile(r",(?!\s*\d|[^(]*\))")


@dataclass(frozen=True)
class Facet:
    """`name` is its key in the address. `videos` gives each video's places among `values`."""

    name: str
    values: list[str]
    videos: list[list[int]]

    @property
    def narrows(self) -> bool:
        return any(len(places) < len(self.values) for places in self.videos)


def listed_values(details: Details) -> dict[str, list[str]]:
    """A video's subjects and creators. Commas part only subjects, and only where nothing else does.

    "Smith, Jane" is thus one creator, and "Smith, Jane;" one subject.
    """
    between_subjects = _SEPARATOR if _SEPARATOR.search(details.subject) else _LIST_COMMA
    return {
        "subject": _tidied(between_subjects.split(details.subject)),
        "creator": _tidied(_SEPARATOR.split(details.creator)),
    }


def facets_of(details: Sequence[Details], sortable_dates: Sequence[str]) -> list[Facet]:
    listed = [listed_values(each) for each in details]
    return [
        _facet("decade", [[f"{date[:3]}0" if date else UNDATED] for date in sortable_dates]),
        *(_facet(name, [each[name] for each in listed]) for name in ("subject", "creator")),
    ]


def _tidied(values: list[str]) -> list[str]:
    return [" ".join(value.split()) for value in values if value.strip()]


def _facet(name: str, by_video: list[list[str]]) -> Facet:
    """Values that differ only in case or accents are one, in their commonest spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for values in by_video:
        for value in values:
            spellings[fold(value)][value] += 1
    places = {key: place for place, key in enumerate(sorted(spellings))}
    return Facet(
        name,
        [spellings[key].most_common(1)[0][0] for key in places],
        [sorted({places[fold(value)] for value in values}) for values in by_video],
    )
