"""Makes the English word list from WordNet 3.0's files and wordfreq's frequencies.

python -m sitegen.training.english_words /usr/share/wordnet > sitegen/recognise/english.tsv
"""

import math
import re
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from wordfreq import word_frequency

from sitegen.site.collection_words import words_of
from sitegen.training.wordnet import Sense, read_irregular, read_senses

_RULES = tomllib.loads((files("sitegen.training") / "english_words.toml").read_text("utf-8"))
_CHOSEN = {kind: words.split() for kind, words in _RULES["chosen"].items()}
_SMALL = {*_CHOSEN["ignored"], *_CHOSEN["link"], *_CHOSEN["article"]}
_LEFT_OUT = frozenset(" ".join(_RULES["left-out"].values()).split())
_RUDE = frozenset(_RULES["left-out"]["offensive"].split())
_KINDS = {topic: kind for kind, topics in _RULES["topics"].items() for topic in topics}
_OFFENSIVE = re.compile(r"offensive|derogatory|disparaging|slur\b|obscene|vulgar|pejorative")
_FAMILIAR = (5, 6, 13)  # The topics of animals, artefacts and food.
# How many of each are kept. The plurals of other nouns share the singular's vector.
_MOST = {"being": 2800, "thing": 7500, "event": 1700, "action": 1700, "quality": 3000}
_MOST |= {"abstract": 2200, "pair": 2400, "plural": 600}

Entry = tuple[float, str, str, list[str]]
"""How common it is, the word, its kind (with an "s" for a plural) and its other forms."""


def english_words(folder: Path) -> Iterator[str]:
    """The list's lines, the commonest words first."""
    irregular = read_irregular(folder)
    entries: list[Entry] = [(1, word, kind, []) for kind in _CHOSEN for word in _CHOSEN[kind]]
    for kind, words in _RULES["missing"].items():
        for word in (word.replace("_", " ") for word in words.split()):
            entries.append((min(word_frequency(word, "en"), 1e-5), word, kind, [_plural(word)]))
    meanings = read_senses(folder)
    glosses = {sense.gloss for senses in meanings.values() for sense in senses}
    pairs = Counter(" ".join(pair) for gloss in glosses for pair in pairwise(words_of(gloss)))
    for word, senses in meanings.items():
        if _is_general(word, senses):
            entries += _entries(word, list(filter(_is_common, senses)), irregular, pairs)
    # Few common adjectives say how a thing looks, but most do that come from a thing's name.
    things = {word for _, word, kind, _ in entries if kind == "thing"}
    entries = [
        (usual * (30 if kind == "quality" and _stems(word) & things else 1), word, kind, forms)
        for usual, word, kind, forms in entries
    ]
    kept: dict[str, tuple[str, list[str]]] = {}
    counts: Counter[str] = Counter()
    for _, word, kind, forms in sorted(entries, key=lambda entry: -entry[0]):
        quota = "plural" if kind.endswith("s") else "pair" if " " in word else kind
        if word in _LEFT_OUT:  # As a form of a word that is not.
            continue
        if word in kept:
            known, others = kept[word]
            kept[word] = kind.removesuffix("s") if known == "abstract" else known, others + forms
        elif counts[quota] < _MOST.get(quota, len(entries)):
            counts[quota] += 1
            kept[word] = kind.removesuffix("s"), forms
    taken = {*kept, *_LEFT_OUT}
    for word, (kind, forms) in kept.items():
        forms = [form for form in dict.fromkeys(forms) if form not in taken]
        taken.update(forms)
        yield "\t".join([word, kind, *forms])


def _is_general(word: str, senses: list[Sense]) -> bool:
    """Neither a person's name nor a slur, nor too long or short to be looked up."""
    parts = words_of(word)
    common = [sense for sense in senses if _is_common(sense)]
    if not common or not re.fullmatch(r"[a-z]+([ -][a-z]+)?", word) or len(word) < 3:
        return False
    if word in _LEFT_OUT or _RUDE & {*parts} or word in _SMALL:
        return False
    if " " in word and {*parts} & _SMALL:
        return False
    if any(sense.is_name for sense in senses) and not any(s.spelling.islower() for s in common):
        return False
    return not _offends(max(common, key=_weight)) or word in _RULES["harmless"].split()


def _is_common(sense: Sense) -> bool:
    """A capital is allowed in kinds of animal, artefact, food and plant, as in "Ferris wheel"."""
    return not sense.is_name and (sense.spelling.islower() or sense.topic in (5, 6, 13, 20))


def _offends(sense: Sense) -> bool:
    return bool(sense.kinds & {*_RULES["offensive"].values()} or _OFFENSIVE.search(sense.gloss))


def _weight(sense: Sense) -> float:
    # WordNet's order of meanings tells nothing where none was met.
    return sense.uses + (2 if sense.part == "n" else 1) / math.sqrt(sense.rank)


def _entries(
    word: str, senses: list[Sense], irregular: dict[tuple[str, str], list[str]], pairs: Counter[str]
) -> Iterator[Entry]:
    """A noun or adjective stands for itself, and a verb's forms share that of its "-ing"."""
    total = sum(map(_weight, senses))
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for sense in senses:
        kind = _KINDS.get(sense.topic, "abstract")
        weights[sense.part][kind] += _weight(sense)
    chief = max(weights, key=lambda part: sum(weights[part].values()))
    for part, kinds in weights.items():
        whole = sum(kinds.values())
        visible = whole - kinds.get("abstract", 0) >= whole / 6
        kind = max(kinds, key=lambda kind: kinds[kind] * (kind != "abstract" or not visible))
        share = (kinds[kind] if visible else whole) / total
        forms = irregular.get((word, part), [])
        if part == "v" and word.isalpha():
            doing = next(
                (form for form in forms if form.endswith("ing")), _with_ending(word, "ing")
            )
            forms = [*forms, _with_ending(word, "ed"), word, _plural(word)]
            usual = word_frequency(doing, "en") * 3
            yield usual * share, doing, kind, forms
        elif part == "n":
            forms = [*forms, _plural(word), *([word[:-3] + "men"] if word.endswith("man") else [])]
            forms.sort(key=lambda form: -word_frequency(form, "en"))
            joined = [re.sub("[ -]", "", form) for form in (word, *forms)]
            if word.isalpha():
                yield word_frequency(word, "en") * share, word, kind, forms
                if kind in ("being", "thing") and part == chief:
                    yield word_frequency(forms[0], "en") * share**2 / 2, forms[0], kind + "s", []
            elif kind != "abstract":
                # wordfreq counts a pair only where people ran it together, so uses are added.
                pair = word.replace("-", " ")
                met = total - 2 + pairs[pair] + pairs[_plural(pair)]
                rarer = min(word_frequency(half, "en") for half in pair.split())
                usual = 20 * word_frequency(joined[0], "en") + min(rarer, 1e-5) * (met + 0.5) / 300
                made = any(sense.topic in _FAMILIAR for sense in senses)
                forms = [form.replace("-", " ") for form in forms] + joined[:2]
                yield min(usual * (1 if made else 0.2), 2e-6), pair, kind, forms
        elif word.isalpha() and (part == chief or part == "a"):
            yield word_frequency(word, "en") * share, word, kind, forms


def _stems(adjective: str) -> set[str]:
    """What may be the noun in "foggy", "stony" or "shirtless"."""
    stem, found = re.subn("(y|ed|en|less)$", "", adjective)
    return {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem)} if found else set()


def _plural(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def _with_ending(word: str, ending: str) -> str:
    silent = word.endswith("e") and (ending == "ed" or word[-2] not in "eoy")
    return (word[:-1] if silent else word) + ending


if __name__ == "__main__":
    print(_RULES["credit"], *english_words(Path(sys.argv[1])), sep="\n")
