"""The two models that read text: one finds lines in a picture, and one spells out a line."""

from importlib import metadata
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray
from rapidocr import RapidOCR

from sitegen.errors import SitegenError
from sitegen.records import Pixels

Corners = NDArray[np.float32]
"""Shape (4, 2): x and y in pixels, clockwise from the top left."""

_GRID = 32  # The finder takes sides that are multiples of this.
_LINE_HEIGHT = 48
_LONGEST_LINE = 60 * _LINE_HEIGHT
_UPRIGHT = 1.5  # A line this much taller than wide is written downwards.
# Among tight capitals a space is seldom the likeliest sign. Between two sharp ones of the same
# word, though, its chance is next to nothing.
_SPACE, _FAINT_SPACE, _SHARP = 0.35, 0.03, 0.9
_CUDA, _DIRECTML = "CUDAExecutionProvider", "DmlExecutionProvider"
_FATAL_ONLY = 4


class Models:
    """rapidocr's own models, or those in a folder. They are named by path, so none is fetched."""

    def __init__(self, folder: str, threads: int) -> None:
        files = _files(folder)
        finder, speller = (_only(files, f"*{kind}*.onnx", folder) for kind in ("det", "rec"))
        gpus = [name for name in (_CUDA, _DIRECTML) if name in ort.get_available_providers()]
        options = ort.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, _FATAL_ONLY
        # Lines are of every length, and memory that is kept for each would only grow.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._finder = RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_preprocess_img": False,
                "Global.use_vertical_padding": False,
                "EngineConfig.onnxruntime.intra_op_num_threads": threads,
                "EngineConfig.onnxruntime.use_cuda": _CUDA in gpus,
                "EngineConfig.onnxruntime.use_dml": _DIRECTML in gpus,
                "Det.model_path": str(finder),
                "Det.limit_side_len": _GRID,  # Or it would enlarge every picture to 736 lines.
                "Det.box_thresh": 0.4,
            }
        )
        try:
            self._speller = ort.InferenceSession(speller, options, [*gpus, "CPUExecutionProvider"])
            letters = self._speller.get_modelmeta().custom_metadata_map.get("character")
            letters = letters or _only(files, "*.txt", folder).read_text(encoding="utf-8")
            self._alphabet = ["", *letters.splitlines(), " "]
            # A model that does not fit should fail now, and not part-way through a video.
            blank = np.zeros((_LINE_HEIGHT, _LINE_HEIGHT, 3), np.uint8)
            self.find(blank, 1)
            if self._chances(blank).shape[1] != len(self._alphabet):
                raise ValueError("The alphabet is another model's.")
        except SitegenError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise SitegenError(
                f"{finder.parent}: its text models cannot be loaded. They must be PaddleOCR's,"
                " in ONNX form, with their own alphabet."
            ) from error

    def find(self, picture: Pixels, scale: float) -> list[Corners]:
        """The lines that show when the picture is resized by `scale`. Time goes by its area."""
        size = np.array(picture.shape[1::-1])
        resized = np.maximum(1, np.round(size * scale / _GRID)).astype(int) * _GRID
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        small = cv2.resize(picture, resized.tolist(), interpolation=method)
        found = cast(Any, self._finder(small[..., ::-1], use_cls=False, use_rec=False))
        boxes = getattr(found, "boxes", None)
        return [] if boxes is None else list((boxes * size / resized).astype(np.float32))

    def spell(self, picture: Pixels, corners: Corners) -> tuple[str, float]:
        """A line's text, and the model's mean confidence in its letters, from 0 to 1."""
        chances = self._chances(_cut_out(picture, corners))
        best, space = chances.argmax(axis=1), len(self._alphabet) - 1
        steps = np.flatnonzero((np.diff(best, prepend=0) != 0) & (best != 0) & (best != space))
        if not steps.size:
            return "", 0.0
        text = self._alphabet[best[steps[0]]]
        for before, step in pairwise(steps):
            letter = self._alphabet[best[step]]
            is_sharp = min(chances[before, best[before]], chances[step, best[step]]) > _SHARP
            least = _FAINT_SPACE if is_sharp and letter.isupper() else _SPACE
            text += " " + letter if chances[before:step, space].max() > least else letter
        return " ".join(text.split()), round(float(chances[steps, best[steps]].mean()), 3)

    def _chances(self, line: Pixels) -> NDArray[np.float32]:
        """Shape (steps along the line, alphabet)."""
        planes = line[..., ::-1].transpose(2, 0, 1).astype(np.float32) / 127.5 - 1
        padded = np.pad(planes, [(0, 0), (0, 0), (0, _LINE_HEIGHT // 2)])
        inputs = {self._speller.get_inputs()[0].name: padded[np.newaxis]}
        return np.asarray(self._speller.run(None, inputs)[0][0])


def _cut_out(picture: Pixels, corners: Corners) -> Pixels:
    """The line, level and as high as the speller takes it."""
    width, height = (max(1, round(float(np.linalg.norm(corners[0] - corners[i])))) for i in (1, 3))
    level = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    line = cv2.warpPerspective(
        picture,
        cv2.getPerspectiveTransform(corners, level),
        (width, height),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if height >= _UPRIGHT * width:
        line, width, height = cv2.rotate(line, cv2.ROTATE_90_COUNTERCLOCKWISE), height, width
    size = min(round(width * _LINE_HEIGHT / height), _LONGEST_LINE), _LINE_HEIGHT
    method = cv2.INTER_AREA if height > _LINE_HEIGHT else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(line, size, interpolation=method), np.uint8)


def _files(folder: str) -> list[Path]:
    if not folder:
        return [Path(file.locate()) for file in metadata.files("rapidocr") or ()]
    if not Path(folder).is_dir():
        raise SitegenError(f"{folder}: there is no such folder of text models. Check its name.")
    return list(Path(folder).iterdir())


def _only(files: list[Path], pattern: str, folder: str) -> Path:
    found = [file for file in files if file.match(pattern)]
    if len(found) != 1:
        raise SitegenError(
            f"{folder or 'rapidocr'}: it has {len(found)} files named like {pattern}."
            " Name a folder of text models that has exactly one."
        )
    return found[0]
