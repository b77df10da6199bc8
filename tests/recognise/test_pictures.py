"""The real picture model, with the shipped table and with one that the command makes."""

from dataclasses import replace

import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

from sitegen.cli import main
from sitegen.errors import SitegenError
from sitegen.recognise.vocabulary import load_vocabulary
from sitegen.settings import PICTURE_MODEL
from tests.recognise.extra import needs_extra

pytestmark = needs_extra

FRENCH = """chat café fusée pagode chien cheval maison arbre voiture bateau pain fleur montagne
livre chaise oiseau poisson pont église vélo"""


@pytest.fixture(scope="module")
def viewer():
    from sitegen.recognise.pictures import Viewer

    return Viewer(PICTURE_MODEL, 1)


@pytest.fixture(scope="module")
def looks(viewer, tmp_path_factory):
    """At a pagoda by a lake, and at a flower."""
    folder = tmp_path_factory.mktemp("photographs")
    paths = [folder / f"{name}.webp" for name in ("china", "flower")]
    for path in paths:
        Image.fromarray(load_sample_image(f"{path.stem}.jpg")).save(path)
    fractions = []
    found = viewer.look(paths, fractions.append)
    assert fractions == [0.5, 1]
    return found


def found(vocabulary, looks, query):
    return [at for at, _ in vocabulary.closest(query, vocabulary.place(looks))]


def test_pictures_are_found_in_english_and_absent_things_are_not(looks):
    english = load_vocabulary(None)
    for at, query in enumerate(["a temple among trees by a lake", "flowers"]):
        assert found(english, looks, query) == [at], query
    for query in ("giraffe", "soldiers in a truck", "fire engine", "democracy"):
        assert found(english, looks, query) == [], query


def test_the_command_makes_a_table_for_another_language(viewer, looks, tmp_path):
    (words := tmp_path / "mots.txt").write_text(
        "\n".join(["une\tarticle", *FRENCH.split()]), "utf-8"
    )
    assert main(["vocabulary", str(words), "-o", str(tmp_path / "mots.npz")]) == 0
    french = load_vocabulary(tmp_path / "mots.npz")
    viewer.check(french)
    best = [found(french, looks, query)[:1] for query in ("une pagode", "Fleur")]
    assert best == [[0], [1]]


def test_another_models_vocabulary_is_refused(viewer):
    english = load_vocabulary(None)
    viewer.check(english)
    for specimen in (english.specimen[::-1], english.specimen * 2, b""):
        with pytest.raises(SitegenError, match="for another model"):
            viewer.check(replace(english, specimen=specimen))


def test_a_folder_with_no_model_and_a_damaged_picture_get_one_line(viewer, tmp_path):
    with pytest.raises(SitegenError, match=r"^[^\n]*cannot load this picture model[^\n]*$"):
        type(viewer)(str(tmp_path), 1)
    (path := tmp_path / "1.webp").write_bytes(b"RIFF")
    with pytest.raises(SitegenError, match=r"1\.webp: this picture is missing or damaged"):
        viewer.look([path], print)
