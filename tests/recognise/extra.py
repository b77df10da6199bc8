"""Tests that run real models are skipped without the extra, except in CI."""

import os
from importlib.util import find_spec

import pytest

LIBRARIES = ("faster_whisper", "rapidocr", "torch", "transformers")

needs_extra = pytest.mark.skipif(
    not (os.environ.get("CI") or all(map(find_spec, LIBRARIES))),
    reason='needs pip install ".[recognise]"',
)
