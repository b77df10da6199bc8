"""Which files are written, and that summary.json keeps to its schema."""

import json
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator, ValidationError

from sitegen import summarise
from sitegen.exports.writing import write_exports
from sitegen.settings import SiteSettings
from sitegen.summary import read_summary
from tests.clips import write_clip
from tests.exports.samples import HARBOUR
from tests.summaries import made_up_summary

BASE_URL = "https://example.org/films"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def validator(folder):
    schema = json.loads((folder / "summary.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_only_the_manifest_needs_a_base_url(export):
    always = {"summary.json", "summary.schema.json", "summary.csv", "contact-sheet.jpg"}
    always |= {"chapters.vtt", "captions.it.vtt"}
    assert set(contents(export(HARBOUR))) == always
    assert set(contents(export(HARBOUR, base_url=BASE_URL))) == always | {"manifest.json"}


def test_the_same_summary_gives_the_same_bytes(export):
    first, second = (contents(export(HARBOUR, base_url=BASE_URL)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("summary", [HARBOUR, made_up_summary(1)], ids=["full", "bare"])
def test_summaries_keep_to_the_schema_and_read_back(export, summary):
    folder = export(summary)
    validator(folder).validate(json.loads((folder / "summary.json").read_bytes()))
    assert read_summary(folder) == summary


def test_a_real_summary_keeps_to_the_schema(tmp_path):
    video = summarise(write_clip(tmp_path / "clip.mp4"), cache=tmp_path)
    folder = video.folder
    write_exports(video.summary, folder, "clip", SiteSettings())
    validator(folder).validate(json.loads((folder / "summary.json").read_bytes()))


@pytest.mark.parametrize(
    "fault", [{"format": 2}, {"keyframes": [{"time": 1.0}]}, {"default_level": "5"}], ids=str
)
def test_the_schema_refuses_a_faulty_summary(export, fault):
    folder = export(HARBOUR)
    with pytest.raises(ValidationError):
        validator(folder).validate(json.loads((folder / "summary.json").read_bytes()) | fault)


def test_exporting_imports_none_of_the_analysis_libraries():
    code = "import sys, sitegen.exports.writing; print({'numpy', 'cv2', 'av'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
