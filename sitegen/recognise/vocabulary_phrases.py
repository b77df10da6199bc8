"""Phrases made at random from a list's commoner words, which show how the model combines words."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from sitegen.recognise.vocabulary_words import Kind, Word

# Each place in a phrase has the kinds of word that can fill it, and the chance that it is filled.
_SHAPE: tuple[tuple[tuple[Kind, ...], float], ...] = (
    (("article", "article", "article", "number"), 0.9),
    (("colour", "quality"), 0.35),
    (("being", "being", "being", "thing"), 1),
    (("link",), 0.6),
    (("colour",), 0.3),
    (("thing", "thing", "being"), 0.7),
    (("action",), 0.8),
    (("link",), 0.9),
    (("article",), 0.8),
    (("colour", "quality", "quality", "abstract"), 0.35),
    (("thing", "thing", "thing", "event"), 1),
    (("thing", "event"), 0.3),
)
# A word's chance falls with its rank among its kind, as in speech, from about this rank on.
_EQUALS = {"being": 3, "link": 3, "action": 40}
_USUAL_EQUALS = 100
_COMMONEST = 1500


@dataclass(frozen=True)
class Phrase:
    text: str
    words: tuple[Word, ...]


def make_phrases(words: Sequence[Word]) -> Iterator[Phrase]:
    """Endless, and always the same for one list. Every fifth is one of the commonest nouns."""
    kinds = defaultdict(list)
    for word in words:
        kinds[word.kind].append(word)
    chances = {
        kind: list(accumulate(1 / (rank + equals) for rank in range(len(group[:_COMMONEST]))))
        for kind, group in kinds.items()
        for equals in [_EQUALS.get(kind, _USUAL_EQUALS)]
    }
    dice = random.Random(0)
    nouns = (word for word in words if word.kind in ("being", "thing"))
    for number in count():
        if number % 5 == 4 and (noun := next(nouns, None)):
            yield Phrase(prompt(noun), (noun,))
            continue
        phrase = []
        for choices, chance in _SHAPE:
            if dice.random() < chance and (kind := dice.choice(choices)) in kinds:
                phrase += dice.choices(kinds[kind][:_COMMONEST], cum_weights=chances[kind])
        if phrase:
            yield Phrase(" ".join(word.text for word in phrase), tuple(phrase))


def prompt(word: Word) -> str:
    """How a word is put to the model by itself."""
    return f"a photo of {word.text}."
