"""CAIM discretisation (Kurgan and Cios, 2004)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

from . import validation


def caim_cuts(values: np.ndarray, codes: np.ndarray, classes: int) -> tuple[np.ndarray, float]:
    """The cuts for one attribute, and their CAIM score."""
    distinct, position = np.unique(values, return_inverse=True)
    size = len(distinct)
    counts = np.bincount(codes * size + position, minlength=classes * size).reshape(classes, size)
    below = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0)))

    def terms(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        inside = below.take(ends, axis=1) - below.take(starts, axis=1)
        return inside.max(axis=0) ** 2 / inside.sum(axis=0)

    bounds, best = np.array([0, size]), 0.0
    while len(bounds) <= size:
        free = np.delete(np.arange(size + 1), bounds)
        after = bounds.searchsorted(free)
        current = terms(bounds[:-1], bounds[1:])
        split = terms(bounds[after - 1], free) + terms(free, bounds[after])
        scores = (current.sum() - current[after - 1] + split) / len(bounds)
        # Among cuts that tie up to rounding, the lowest wins.
        choice = np.argmax(scores >= scores.max() * (1 - 1e-13))
        if scores[choice] <= best * (1 + 1e-13) and len(bounds) - 1 >= classes:
            break
        bounds, best = np.insert(bounds, after[choice], free[choice]), scores[choice]
    inner = bounds[1:-1]
    return (distinct[inner - 1] + distinct[inner]) / 2, float(best)


class CAIM(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Discretizzazione supervisionata: sostituisce a ogni valore il numero del suo intervallo.

    Dopo `fit`: `tagli_` e `punteggi_`, uno per colonna. Gli intervalli sono chiusi a destra.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Sceglie i tagli di ogni colonna guardando le classi y."""
        X = validation.training_matrix(self, X)
        validation.require_finite(X, "X")
        labels, codes = validation.class_codes(y, len(X))
        found = [caim_cuts(column, codes, len(labels)) for column in X.T]
        self.tagli_ = [cuts for cuts, _ in found]
        self.punteggi_ = np.array([score for _, score in found])
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Gli intervalli, numerati da 0."""
        columns = validation.prediction_matrix(self, X).T
        return np.column_stack(list(map(np.searchsorted, self.tagli_, columns)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags
