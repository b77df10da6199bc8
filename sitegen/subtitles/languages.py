"""Languages as they are written in a file's name or a track's tag."""

import re
from functools import cache

from sitegen.curation.text import fold

_TAG = re.compile(r"([a-z]{2,3})((?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?)")
# Real codes, but in a file's name they mean something else.
_NOT_LANGUAGES = {"ada", "alt", "bak", "bin", "del", "man", "mis", "new", "sam", "sdh", "zxx"}
# The registry took in thousands of rare codes that day, and most short words are among them.
_RARE_CODES_ADDED = "2009-07-29"
# What the registry, which is in English, does not list.
_OTHER_NAMES = {
    **{"català": "ca", "čeština": "cs", "dansk": "da", "deutsch": "de", "español": "es"},
    **{"espanol": "es", "français": "fr", "francais": "fr", "italiano": "it", "magyar": "hu"},
    **{"nederlands": "nl", "norsk": "no", "polski": "pl", "português": "pt", "portugues": "pt"},
    **{"română": "ro", "suomi": "fi", "svenska": "sv", "türkçe": "tr", "ελληνικά": "el"},
    **{"русский": "ru", "українська": "uk", "日本語": "ja", "中文": "zh", "한국어": "ko"},
    **{"inglese": "en", "englisch": "en", "anglais": "en", "inglés": "en", "greek": "el"},
    **{"farsi": "fa", "mandarin": "zh", "cantonese": "yue", "brazilian": "pt-BR"},
    **{"chs": "zh-Hans", "cht": "zh-Hant", "yue": "yue", "cmn": "cmn"},
}


def language_of_tag(tag: str) -> str:
    """A language code in standard form ("ita" gives "it"), or "" for any other text."""
    if not _TAG.fullmatch(tag.lower()) or tag.lower() == "und":
        return ""
    import langcodes

    return langcodes.standardize_tag(tag) if langcodes.tag_is_valid(tag) else ""


@cache
def language_in_name(word: str) -> str:
    """The language that a word of a file's name means, by code or by name, or "".

    A rare language counts only with its country, as in "vec-IT": "bob" is a code too.
    """
    word = fold(word)
    if word in _NOT_LANGUAGES:
        return ""
    language = language_of_tag(word)
    if language and len(language) != 3:
        return language
    return _well_known().get(word, "")


@cache
def _well_known() -> dict[str, str]:
    """The codes of the better-known languages, by name and by code."""
    from langcodes.registry_parser import parse_registry

    codes: dict[str, str] = {}
    for entry in parse_registry():  # type: ignore[no-untyped-call]
        is_language = entry.get("Type") == "language" and "Deprecated" not in entry
        if is_language and entry["Added"] < _RARE_CODES_ADDED:
            names = (name.partition(" (")[0] for name in entry["Description"])
            codes |= dict.fromkeys(map(fold, (entry["Subtag"], *names)), entry["Subtag"])
    del codes["und"]
    return codes | {fold(name): code for name, code in _OTHER_NAMES.items()}
