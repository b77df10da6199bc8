"""Fitting a vector to each word, such that sums of them match the model's vectors of phrases."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from sitegen.recognise.vocabulary import Vectors, unit
from sitegen.recognise.vocabulary_phrases import Phrase
from sitegen.recognise.vocabulary_words import VISIBLE, Word

DIMENSIONS = 320
# The variances that the fit expects, each over that of what no sum of words explains.
_SHARED, _OWN = 0.2, 0.4
# 0 would leave the axes as they are, and 0.5 make them all count alike.
_WHITENING = 0.2
_RIVALS = 4000


def fit_table(
    words: Sequence[Word],
    guesses: Vectors,
    tokens: Vectors,
    phrases: Sequence[Phrase],
    encoded: Vectors,
) -> tuple[Vectors, Vectors, Vectors]:
    """A vocabulary's `vectors`, `projection` and `rivals`."""
    vectors = _fit_words(words, guesses, tokens, phrases, encoded)
    visible = unit(vectors[[word.kind in VISIBLE for word in words]])
    sums = unit(_uses(words, phrases) @ vectors)
    # The axes along which queries differ most. Pictures differ on others too, but no query asks.
    spread = visible.T @ visible / len(visible) + sums.T @ sums / len(sums)
    variances, axes = (each[..., ::-1][..., :DIMENSIONS] for each in linalg.eigh(spread))
    projection = axes * np.maximum(variances, variances[0] / 1000) ** -_WHITENING
    rivals = unit(sums[[len(phrase.words) > 1 for phrase in phrases]][:_RIVALS] @ projection)
    return vectors @ projection, projection, rivals


def _fit_words(
    words: Sequence[Word],
    guesses: Vectors,
    tokens: Vectors,
    phrases: Sequence[Phrase],
    encoded: Vectors,
) -> Vectors:
    """(words, the model's dimensions), by ridge regression on `encoded`, the phrases' vectors.

    A word's vector is its rough guess, plus a linear function of that guess and of its tokens'
    embeddings, plus a part of its own. The function is learnt from all the phrases, so it also
    mends the guesses of rare words, which are in none.
    """
    uses = _uses(words, phrases)
    alone = np.array([len(phrase.words) == 1 for phrase in phrases])
    encoded = encoded.copy()
    for group in (alone, ~alone):
        encoded[group] -= encoded[group].mean(0) if group.any() else 0
    guesses = guesses - guesses.mean(0)
    traits = np.hstack([unit(guesses), unit(tokens - tokens.mean(0))])
    summed, rough = uses @ traits, uses @ guesses
    gain = (rough * encoded).sum() / (rough * rough).sum()
    kernel = _SHARED * (summed @ summed.T) + _OWN * (uses @ uses.T).toarray()
    kernel[np.diag_indices_from(kernel)] += 1
    shares = linalg.solve(kernel, encoded - gain * rough, assume_a="pos", overwrite_a=True)
    fitted = gain * guesses + _SHARED * traits @ (summed.T @ shares) + _OWN * (uses.T @ shares)
    return np.asarray(fitted, np.float32)


def _uses(words: Sequence[Word], phrases: Sequence[Phrase]) -> sparse.csr_array:
    """(phrases, words). A long phrase's vector is no longer than a short one's."""
    columns = {word.text: column for column, word in enumerate(words)}
    uses = sparse.lil_array((len(phrases), len(words)), dtype=np.float32)
    for row, phrase in enumerate(phrases):
        held = sorted({columns[word.text] for word in phrase.words if word.text in columns})
        uses[row, held] = max(len(held), 1) ** -0.5
    return uses.tocsr()
