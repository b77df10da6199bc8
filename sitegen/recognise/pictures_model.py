"""Loading either tower of a SigLIP model, in the form that is fastest on this machine."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from sitegen.errors import SitegenError


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Keeps the library quiet, and puts its many kinds of failure in one line."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        if transformers.AutoConfig.from_pretrained(model).model_type != "siglip":
            raise ValueError("it is not a SigLIP model of fixed resolution")
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise SitegenError(
            f"{model}: cannot load this picture model ({cause}). Check its name and the "
            "connection, or give --picture-model a folder that holds a SigLIP model."
        ) from error


def hastened(tower: Any) -> Any:
    """The tower on a GPU if there is one, or else with whole numbers where the CPU gains by it."""
    if gpu := torch.accelerator.current_accelerator(check_available=True):
        return tower.to(gpu)
    if platform.machine().lower() in ("x86_64", "amd64"):
        for block in list(tower.encoder.modules()):
            for name, layer in block.named_children():
                if isinstance(layer, torch.nn.Linear):
                    setattr(block, name, _ByteLinear(layer))
    return tower


class _ByteLinear(torch.nn.Module):
    """A linear layer in bytes.

    Each token has its own scale. Torch's dynamic quantisation has one for the whole batch, which
    a few huge tokens set, and which makes a result depend on its neighbours in the batch.
    """

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weights = layer.weight.detach()
        self._scales = weights.abs().amax(1).clamp(min=1e-8) / 63  # AVX2 overflows on 8 bits.
        whole = (weights / self._scales[:, None]).round().to(torch.int8)
        self._weights = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(weights), dtype=torch.long)
        self._bias, self._sums = layer.bias.detach(), whole.sum(1) * self._scales

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        tokens = states.flatten(0, -2)
        least = tokens.amin(1, keepdim=True)
        step = (tokens.amax(1, keepdim=True) - least).clamp(min=1e-8) / 255
        whole = (tokens - (least - step / 2)).div_(step).to(torch.uint8)
        weights = self._weights, self._scales, self._zeros
        products: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        products.mul_(step).addcmul_(least, self._sums).add_(self._bias)
        return products.view(*states.shape[:-1], -1)
