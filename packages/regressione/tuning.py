"""Chooses a model's penalty, and the kind of weights, inside its training data."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import KFold
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from . import validation
from .attributes import is_numeric
from .logistic import LogisticClassifier, probabilities
from .newton import minimise
from .tabular import VWLR, TableClassifier, VWLRCoppie, VWLRLiscia, read_table

# Tolerances: enough to rank the candidates, and enough to predict.
ROUGH, FINE = 1e-2, 1e-3
INNER_FOLDS = 5
# On more rows than this, one fold held out is enough to choose.
MANY_ROWS = 2000
MOST_PAIR_ENTRIES = 10**7
Split = tuple[np.ndarray, np.ndarray]


@dataclass
class Choice:
    model: TableClassifier
    error: float


def splits(rows: int, seed: int) -> list[Split]:
    folds = KFold(min(INNER_FOLDS, rows), shuffle=True, random_state=seed).split(range(rows))
    return list(folds)[: 1 if rows > MANY_ROWS else None]


def brier(prob: np.ndarray, classes: np.ndarray, y: np.ndarray) -> float:
    """Steadier than accuracy, and defined when a rare class is absent from either side."""
    return np.sum((prob - (y[:, None] == classes)) ** 2)


def along(
    model: TableClassifier, path: list[dict[str, float]], x: pd.DataFrame, y: np.ndarray, seed: int
) -> Choice:
    """Goes from the heaviest penalty to the lightest, until the held-out error rises."""
    walks = [
        _walk(clone(model), path, x, y, split)
        for split in splits(len(y), seed)
        if len(set(y[split[0]])) > 1
    ]
    best, least = path[0], np.inf
    for settings, *errors in zip(path, *walks, strict=True):
        if sum(errors) >= least:
            break
        best, least = settings, sum(errors)
    return Choice(clone(model).set_params(tol=FINE, **best), least)


def _walk(
    model: TableClassifier,
    path: list[dict[str, float]],
    x: pd.DataFrame,
    y: np.ndarray,
    split: Split,
) -> Iterator[float]:
    """The table is coded once, and each fit starts from the one before."""
    seen, unseen = split
    loss, w = model._loss(x.iloc[seen], y[seen]), None
    design = model._coded(x.iloc[unseen])
    for settings in path:
        penalty = model.set_params(**settings)._penalty_matrix(design.shape[1])
        w = minimise(replace(loss, penalty=penalty, is_rough=True), ROUGH, model.max_iter, w).w
        yield brier(probabilities(design @ w[1:] + w[0]), model.classes_, y[unseen])


def with_ridge(model: TableClassifier, x: pd.DataFrame, y: np.ndarray, seed: int) -> Choice:
    path = [{"penalita": each} for each in (100, 30, 10, 3, 1, 0.3, 0.1, 0.01, 0.001)]
    return along(model, path, x, y, seed)


def smooth(x: pd.DataFrame, y: np.ndarray, seed: int) -> Choice:
    def with_intervals(count: int, *steps: tuple[float, float]) -> Choice:
        path = [{"penalita": ridge, "liscezza": smoothness} for ridge, smoothness in steps]
        return along(VWLRLiscia(intervalli=count), path, x, y, seed)

    coarse = with_intervals(16, (3, 300), (1, 30), (0.1, 30), (0.1, 3), (0.03, 0.3))
    return least([coarse, with_intervals(64, (1, 3), (1, 0.1))]) if len(y) > MANY_ROWS else coarse


def paired(x: pd.DataFrame, y: np.ndarray, seed: int) -> Choice:
    path = [{"penalita": each} for each in (100.0, 10.0, 1.0)]
    return along(VWLRCoppie(intervalli=8 if len(y) > MANY_ROWS else 4), path, x, y, seed)


def pairs_fit(x: pd.DataFrame) -> bool:
    return len(x) * x.shape[1] ** 2 / 2 <= MOST_PAIR_ENTRIES


def variants(x: pd.DataFrame, y: np.ndarray, seed: int) -> dict[str, Choice]:
    """Each kind of weights at its best."""
    plain = with_ridge(VWLR(), x, y, seed)
    has_numbers = any(is_numeric(column) for _, column in x.items())
    found = {"VWLR": plain, "VWLR liscia": smooth(x, y, seed) if has_numbers else plain}
    return found | ({"VWLR coppie": paired(x, y, seed)} if pairs_fit(x) else {})


def least(choices: Iterable[Choice]) -> Choice:
    return min(choices, key=lambda choice: choice.error)


class VWLRAutomatica(LogisticClassifier):
    """Sceglie tra pesi semplici, lisci e per coppie, e la loro penalità, con una convalida interna.

    Dopo `fit`, `modello_` è il `VWLR`, `VWLRLiscia` o `VWLRCoppie` scelto, stimato su tutti i dati.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Confronta le varianti sui soli dati che riceve."""
        x = pd.concat(read_table(self, X, reset=True), axis=1)
        self.classes_, codes = validation.class_codes(y, len(x))
        chosen = least(variants(x, codes, self.random_state).values())
        self.modello_ = chosen.model.fit(X, self.classes_[codes])
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """I punteggi del modello scelto."""
        check_is_fitted(self)
        return self.modello_.decision_function(X)

    def __sklearn_tags__(self) -> Tags:
        return VWLR().__sklearn_tags__()
