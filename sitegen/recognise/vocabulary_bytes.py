"""Running the text tower in bytes, which takes two thirds of the time on x86 processors.

The vision tower stays in floats: in bytes, a picture's vector turns by about 30 degrees.
"""

import platform

import torch


def hasten(encoder: torch.nn.Module) -> None:
    """Replace the linear layers, where that is of use."""
    if next(encoder.parameters()).is_cpu and platform.machine().lower() in ("x86_64", "amd64"):
        for block in list(encoder.modules()):
            for name, layer in block.named_children():
                if isinstance(layer, torch.nn.Linear):
                    setattr(block, name, _ByteLinear(layer))


class _ByteLinear(torch.nn.Module):  # type: ignore[misc]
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
