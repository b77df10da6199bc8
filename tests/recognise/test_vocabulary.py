"""The table of words, its lists, its fit, and the rule that scores pictures. No model is run."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from sitegen.cli import main
from sitegen.errors import SitegenError
from sitegen.recognise.vocabulary import (
    ENGLISH,
    Vocabulary,
    as_bytes,
    load_vocabulary,
    save_vocabulary,
    unit,
)
from sitegen.recognise.vocabulary_fitting import fit_table
from sitegen.recognise.vocabulary_phrases import make_phrases
from sitegen.recognise.vocabulary_words import ENGLISH_WORDS, Word, read_word_list, spell

AXES = np.eye(6, dtype=np.float32)
SMALL = Vocabulary(
    terms={"fire": 0, "engine": 1, "fire engine": 2, "fire engines": 2, "freedom": 3},
    ignored=frozenset({"a"}),
    vectors=AXES[:4] * np.float32([[3], [4], [1], [1]]),
    visible=np.array([True, True, True, False]),
    projection=AXES,
)


def looks(*vectors):
    return list(map(bytes, as_bytes(np.float32(vectors))))


@pytest.fixture(scope="module")
def english():
    return load_vocabulary(None)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("A Fire-engine!", [2]),
        ("fire engines, fire", [2, 0]),
        ("engine a fire", [1, 0]),
        ("engine fire Heckman", [1, 0]),
        ("Heckman fire", []),
        ("freedom", []),
        ("freedom fire", [3, 0]),
        ("a", []),
        ("", []),
    ],
)
def test_a_query_is_read_by_its_longest_terms(query, rows):
    assert SMALL.read(query) == rows


def test_words_count_once_and_by_their_weights():
    assert SMALL.aim([0, 1, 0]) == pytest.approx([0.6, 0.8, 0, 0, 0, 0])


def test_pictures_near_the_best_are_shown_and_none_if_the_best_is_poor():
    places = SMALL.place(looks([1, 0, 0, 0, 1, 0], AXES[0], [1, 1, 0, 0, 4, 0], AXES[5] * 0))
    assert [at for at, _ in SMALL.closest("fire", places)] == [1, 0]
    assert SMALL.closest("engine", places) == []
    assert SMALL.closest("fire", SMALL.place([])) == []


def test_a_large_archive_and_a_rare_word_ask_for_more():
    assert SMALL.least_best([0], 20) < SMALL.least_best([2], 20) < SMALL.least_best([2], 100_000)


def test_a_score_is_relative_to_the_pictures_best_rivals():
    rivalled = replace(SMALL, rivals=AXES[:2])
    places = rivalled.place(looks([1, 2, 0, 0, 0, 0], [1, 0, 0, 0, 2, 0]))
    assert SMALL.aim([0]) @ places[0] == pytest.approx(SMALL.aim([0]) @ places[1] / 2, abs=0.01)


def test_looks_of_another_size_are_refused():
    with pytest.raises(SitegenError, match="another model"):
        SMALL.place([bytes(3), bytes(9)])


def test_a_table_is_read_as_written_and_a_damaged_one_refused(tmp_path):
    path = tmp_path / "words.npz"
    save_vocabulary(replace(SMALL, rivals=AXES, model="m", specimen=b"\xff\0"), path)
    read = load_vocabulary(path)
    assert (read.terms, read.ignored, read.specimen) == (SMALL.terms, SMALL.ignored, b"\xff\0")
    assert np.allclose(read.vectors, SMALL.vectors)
    assert np.allclose(read.rivals, AXES)
    for content in (path.read_bytes()[:-40], b"fire\nengine\n", b""):
        path.write_bytes(content)
        with pytest.raises(SitegenError, match=r"words\.npz: damaged"):
            load_vocabulary(path)


def test_the_shipped_table_is_small_and_made_from_the_shipped_list(english):
    assert ENGLISH.stat().st_size < 10_000_000
    assert len(english.vectors) > 20_000
    assert (english.terms, english.ignored) == spell(read_word_list(ENGLISH_WORDS))


def test_english_has_inflections_and_pairs_but_no_names_or_slurs(english):
    for one, other in [("giraffe", "giraffes"), ("swimming", "swam"), ("T-shirt", "tshirts")]:
        assert english.read(one) == english.read(other) != []
    assert len(english.read("the fire engines")) == 1
    for query in ("Einstein", "John Smith", "Churchill", "Trump", "faggot", "whore", "freedom"):
        assert english.read(query) == [], query


def test_the_fit_mends_poor_guesses():
    rng = np.random.default_rng(0)
    words = [Word(f"w{number}") for number in range(60)]
    truth, noise, tokens = np.float32(rng.standard_normal((3, 60, 30)))
    phrases = list(islice(make_phrases(words), 1500))
    encoded = np.array([truth[[words.index(w) for w in set(p.words)]].sum(0) for p in phrases])
    vectors, projection, _ = fit_table(
        words, unit(truth + 2 * noise), tokens, phrases, unit(encoded)
    )
    assert (unit(vectors) * unit(truth @ projection)).sum(1).mean() > 0.9  # The guesses have 0.45.


def test_a_list_may_be_as_a_spreadsheet_saves_it(tmp_path):
    lines = ["# Mots", "le\tarticle\tl'", "Été\t\tétés", "", "été", *(f"m{n}" for n in range(20))]
    (path := tmp_path / "mots.tsv").write_text("\r\n".join(lines), "utf-8-sig")
    terms, ignored = spell(read_word_list(path))
    assert (terms["ete"], terms["etes"], terms["m0"], ignored) == (0, 0, 1, {"le", "l"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chat\t1043", 'line 1: "1043" is no kind'),
        ("a b c", "line 1: give one"),
        ("", "20 or more"),
    ],
)
def test_a_wrong_list_gets_one_line(tmp_path, capsys, text, cause):
    (path := tmp_path / "mots.txt").write_text(text)
    assert main(["vocabulary", str(path), "-o", str(tmp_path / "mots.npz")]) == 2
    assert cause in " ".join(capsys.readouterr().err.split())
