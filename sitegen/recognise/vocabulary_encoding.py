"""The vectors that a SigLIP model gives to tens of thousands of short texts.

The model pads every text to 64 tokens and computes with the padding, so that cannot be dropped.
But many padded positions do nearly the same. In a rough encoding, one stands for each group of
them, and draws as much attention as the whole group would. That takes two fifths of the time, and
is good for a first guess only.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from sitegen.recognise.vocabulary_bytes import hasten

_STAND_INS = 18
_BATCH = 16
_SAMPLES = (
    "a lighthouse",
    "a photo of bread.",
    "a photo of laughter.",
    "sailors in a small boat",
    "an old woman knitting by the window",
    "two red kites over a lake",
    "a cook slicing onions",
    "a photo of violin.",
    "children marching in the street",
    "a bishop with a bicycle",
    "a tall tree",
    "smoke and a camel near a factory",
)


class TextEncoder:
    """`tower` is Transformers' `SiglipTextModel`."""

    def __init__(self, tower: Any, tokenizer: Any) -> None:
        self._tower, self._tokenizer = tower.requires_grad_(False), tokenizer
        self._length: int = tower.config.max_position_embeddings
        self._costs = self._replacement_costs()
        hasten(tower.encoder)

    def encode(
        self, texts: Sequence[str], progress: Callable[[float], None], *, rough: bool = False
    ) -> NDArray[np.float32]:
        """A unit vector for each text, in order."""
        tokens = self._tokenizer(
            list(texts), truncation=True, max_length=self._length - 1
        ).input_ids
        vectors = np.empty((len(texts), self._tower.config.projection_size), np.float32)
        done = 0
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        for length, group in groupby(by_length, key=lambda row: len(tokens[row])):
            positions, counts = self._stand_ins(length, _STAND_INS if rough else self._length)
            alike = list(group)
            for first in range(0, len(alike), _BATCH):
                rows = alike[first : first + _BATCH]
                states = self._embedded([tokens[row] for row in rows])[:, positions]
                emphasis = counts.log().expand(len(rows), 1, len(positions), -1).to(states)
                encoded = self._tower.encoder(inputs_embeds=states, attention_mask=emphasis)
                last = self._tower.final_layer_norm(encoded.last_hidden_state[:, -1])
                vectors[rows] = torch.nn.functional.normalize(self._tower.head(last)).cpu()
                done += len(rows)
                progress(done / len(texts))
        return vectors

    def embed(self, words: Sequence[str]) -> NDArray[np.float32]:
        """The mean embedding of each word's tokens, as they are inside a sentence."""
        table = self._tower.embeddings.token_embedding.weight
        spaced = self._tokenizer([f" {word}" for word in words], add_special_tokens=False)
        return np.array([table[tokens].mean(0).cpu().numpy() for tokens in spaced.input_ids])

    def _embedded(self, texts: list[list[int]]) -> Any:
        padding = [self._tokenizer.pad_token_id] * self._length
        padded = [(tokens + padding)[: self._length] for tokens in texts]
        return self._tower.embeddings(torch.tensor(padded, device=self._tower.device))

    def _replacement_costs(self) -> NDArray[np.float32]:
        """At [i, j], the attention that position i draws, times how unlike j's its answers are."""
        states = self._embedded(self._tokenizer(list(_SAMPLES)).input_ids)
        answers, drawn = [], []
        for layer in self._tower.encoder.layers:
            attention, normal = layer.self_attn, layer.layer_norm1(states)
            keys, values = attention.k_proj(normal), attention.v_proj(normal)
            heads = (attention.num_heads, -1)
            queries = attention.q_proj(normal).unflatten(2, heads)
            logits = torch.einsum("tqhd,tkhd->thqk", queries, keys.unflatten(2, heads))
            drawn.append((logits * attention.scale).softmax(3).mean((0, 1, 2)))
            answers += [torch.nn.functional.normalize(each, dim=2) for each in (keys, values)]
            states = layer(states, None)
        # In the first two layers, positions differ by their embeddings and not yet by their work.
        places = torch.cat(answers[4:], 2).transpose(0, 1).flatten(1)
        costs = torch.cdist(places, places) ** 2 * torch.stack(drawn[2:]).mean(0)[:, None]
        return np.asarray(costs.cpu())

    def _stand_ins(self, length: int, most: int) -> tuple[list[int], torch.Tensor]:
        """The positions to compute for a text of this length, and how many each stands for."""
        last = self._length - 1  # Where the answer is read.
        costs = self._costs[length:last]
        kept = list(range(length, last))
        while len(kept) > most:
            losses = [costs[:, np.delete(kept, at)].min(1).sum() for at in range(len(kept))]
            del kept[int(np.argmin(losses))]
        nearest = costs[:, kept].argmin(1).tolist() if kept else []
        counts = [nearest.count(at) for at in range(len(kept))]
        return [*range(length), *kept, last], torch.tensor([*[1.0] * length, *counts, 1.0])
