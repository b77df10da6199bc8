"""What a picture shows, as the vector that a SigLIP model gives it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image

from sitegen.errors import SitegenError
from sitegen.recognise.pictures_model import device, loading
from sitegen.recognise.vocabulary import Vocabulary, as_bytes, as_vectors, unit

# The cosine between two looks at the specimen. Other models' vectors share no axes.
_SAME_MODEL = 0.9


class Viewer:
    """`model` is a name on Hugging Face or a folder. Only its vision tower is loaded."""

    def __init__(self, model: str, threads: int) -> None:
        torch.set_num_threads(threads)
        self._model = model
        with loading(model):
            tower = transformers.SiglipVisionModel.from_pretrained(model, dtype=torch.float32)
        self._tower = tower.to(device()).requires_grad_(False)

    def look(self, images: Sequence[Path], progress: Callable[[float], None]) -> list[bytes]:
        """Each image's vector, as signed bytes."""
        looks = []
        for path in images:
            try:
                with Image.open(path) as image:
                    picture = image.convert("RGB")
            except OSError as error:
                raise SitegenError(
                    f"{path}: this picture is missing or damaged. Delete its video's folder from "
                    "the site, and build again."
                ) from error
            looks.append(self._look_at(picture))
            progress(len(looks) / len(images))
        return looks

    def specimen(self) -> bytes:
        """The look at a drawn picture, which tells this model from others."""
        rings, ramp = Image.radial_gradient("L"), Image.linear_gradient("L")
        return self._look_at(Image.merge("RGB", (rings, ramp, ramp.rotate(90))))

    def check(self, vocabulary: Vocabulary) -> None:
        """Refuse another model's vocabulary, whose words would find pictures at random."""
        looks = [self.specimen(), vocabulary.specimen]
        if len(looks[0]) == len(looks[1]):
            mine, theirs = unit(as_vectors(looks, len(looks[0])))
            if mine @ theirs >= _SAME_MODEL:
                return
        raise SitegenError(
            f"{self._model}: the vocabulary is for another model, {vocabulary.model}. Make one "
            "with `sitegen vocabulary --picture-model`, and give it as --vocabulary."
        )

    def _look_at(self, picture: Image.Image) -> bytes:
        # As in SigLIP's training: squeezed to a square, with values from -1 to 1.
        side = self._tower.config.image_size
        square = np.array(picture.resize((side, side), Image.Resampling.BILINEAR))
        pixels = torch.from_numpy(square).permute(2, 0, 1)[None] / 127.5 - 1
        vector = self._tower(pixels.to(self._tower.device)).pooler_output[0]
        return as_bytes(vector.cpu().numpy()).tobytes()
