"""Grouping words into captions."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.recognise.speech_cues import Word, make_cues


def texts(speech, space=" "):
    """A word takes 0.3 s, and each "_" is a pause as long."""
    timed = [(0.3 * n, word) for n, word in enumerate(speech.split()) if word != "_"]
    words = [Word(start, start + 0.3, space + word) for start, word in timed]
    return [cue.text for cue in make_cues(words, 99)]


def test_a_cue_ends_with_its_sentence_or_at_a_long_pause():
    assert texts("Ask Mrs. J. Hale of the U.S. Navy. Is she _ in? Well _ _ _ _ then") == [
        *("Ask Mrs. J. Hale of the U.S. Navy.", "Is she in?", "Well", "then")
    ]
    assert texts("你 好 。 再 见", space="") == ["你好。", "再见"]


def test_a_long_sentence_is_cut_at_a_comma_or_a_pause_or_else_not_after_an_article():
    start, rest = "When the last ferry left", "nobody stayed behind except the old keeper himself"
    rest += " tonight again"
    assert texts(f"{start}, {rest}") == [f"{start},", rest]
    assert texts(f"{start} _ _ {rest}") == [start, rest]
    assert not texts("elephant " * 5 + "the" + " elephant" * 6)[0].endswith("the")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 60), st.text("ab.,", min_size=1))))
def test_cues_have_every_word_in_order_and_are_short_and_apart(spoken):
    words, now = [], 0
    for pause, length, text in spoken:
        words.append(Word((now + pause) / 32, (now := now + pause + length) / 32, f" {text[:20]}"))
    cues = make_cues(words, now / 32)
    assert " ".join(cue.text for cue in cues) == "".join(word.text for word in words).strip()
    assert all(0 < cue.end - cue.start < 7.5 and len(cue.text) <= 84 for cue in cues)
    assert all(one.end <= other.start for one, other in pairwise(cues))
