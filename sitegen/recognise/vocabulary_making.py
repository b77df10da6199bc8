"""`sitegen vocabulary`: making the table of words by which pictures are found."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import transformers

from sitegen.errors import SitegenError
from sitegen.recognise.pictures import Viewer
from sitegen.recognise.pictures_model import device, loading
from sitegen.recognise.vocabulary import Vocabulary, save_vocabulary
from sitegen.recognise.vocabulary_encoding import TextEncoder
from sitegen.recognise.vocabulary_fitting import fit_table
from sitegen.recognise.vocabulary_phrases import make_phrases, prompt
from sitegen.recognise.vocabulary_words import IGNORED, VISIBLE, Word, spell

PHRASES = 8000
_ROUGH_COST = 0.4  # Of an exact encoding's time.


def make_vocabulary(
    words: Sequence[Word], model: str, output: Path, progress: Callable[[float], None]
) -> None:
    """Write the table for a list of words, the commonest first."""
    if output.is_dir() or not output.parent.is_dir():  # Said now, and not in half an hour.
        raise SitegenError(f"{output}: cannot be written. Give a file in a folder that exists.")
    meant = [word for word in words if word.kind not in IGNORED]
    phrases = list(islice(make_phrases(words), min(PHRASES, len(meant))))
    specimen = Viewer(model, torch.get_num_threads()).specimen()
    with loading(model):
        tower = transformers.SiglipTextModel.from_pretrained(model, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    encoder = TextEncoder(tower.to(device()), tokenizer)
    early = _ROUGH_COST * len(meant) / (_ROUGH_COST * len(meant) + len(phrases))
    guesses = encoder.encode(list(map(prompt, meant)), lambda f: progress(early * f), rough=True)
    texts = [phrase.text for phrase in phrases]
    encoded = encoder.encode(texts, lambda f: progress(early + (1 - early) * f))
    tokens = encoder.embed([word.text for word in meant])
    vectors, projection, rivals = fit_table(meant, guesses, tokens, phrases, encoded)
    terms, ignored = spell(words)
    visible = np.array([word.kind in VISIBLE for word in meant])
    vocabulary = Vocabulary(terms, ignored, vectors, visible, projection, rivals, model, specimen)
    save_vocabulary(vocabulary, output)
