"""Lessons 06 to 09."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import linalg, special

from .. import related
from ..caim import caim_cuts
from . import least_squares, likelihood


def codifica_intera(colonna: Array, valori: list[str]) -> Array:
    return pd.Index(valori).get_indexer(colonna)


def codifica_indicatori(colonna: Array, valori: list[str]) -> Array:
    return codifica_intera(colonna, valori)[:, None] == np.arange(len(valori))


def codifica_dummy(colonna: Array, valori: list[str]) -> Array:
    return codifica_indicatori(colonna, valori[1:])


def discretizza(x: Array, tagli: list[float]) -> Array:
    return (x[:, None] > tagli).sum(axis=1)


def criterio_caim(x: Array, y: Array, tagli: list[float]) -> float:
    counts = np.zeros((len(tagli) + 1, y.max() + 1))
    np.add.at(counts, (discretizza(x, tagli), y), 1)
    return np.mean(counts.max(axis=1) ** 2 / counts.sum(axis=1))


def caim(x: Array, y: Array) -> Array:
    classes, codes = np.unique(y, return_inverse=True)
    return caim_cuts(x, codes, len(classes))[0]


def esempio_uno(totale: float, donne: float, uomini: float) -> tuple[float, ...]:
    weights = np.linalg.solve([[1, 0], [1, 1]], special.logit([uomini, donne]))
    return (uomini - totale) / (uomini - donne), *weights


def obiettivo(X: Array, y: Array, w: Array, lam: float) -> float:
    return -likelihood.perdita(X, y, w) - lam * w[1:] @ w[1:] / 2


def gradiente_vwlr(X: Array, y: Array, w: Array, lam: float) -> Array:
    return -likelihood.gradiente(X, y, w) - lam * np.r_[0, w[1:]]


class VWLR:
    def __init__(self, lam: float, eta: float, iterazioni: int) -> None:
        self.lam, self.eta, self.iterazioni = lam, eta, iterazioni

    def fit(self, x: Array, y: Array) -> None:
        self.pesi = dict.fromkeys(
            sorted({key for row in x.tolist() for key in enumerate(row)}), 0.0
        )
        X, w = self._design(x), np.zeros(1 + len(self.pesi))
        for _ in range(self.iterazioni):
            w += self.eta * gradiente_vwlr(X, y, w, self.lam)
        self.w0, self.pesi = w[0], dict(zip(self.pesi, w[1:], strict=True))

    def probabilita(self, x: Array) -> Array:
        return special.expit(self._design(x) @ [self.w0, *self.pesi.values()])

    def _design(self, x: Array) -> Array:
        columns, values = np.transpose(list(self.pesi))
        return least_squares.matrice_disegno(x[:, columns] == values)


def scarti(risultati: pd.DataFrame) -> pd.DataFrame:
    table = risultati.set_index(["dati", "modello"])
    gaps = (table.accuratezza - table.articolo).dropna()
    return gaps.set_axis(gaps.index.remove_unused_levels()).unstack()


def confronto_appaiato(a: Array, b: Array) -> tuple[float, float]:
    return a.mean() - b.mean(), pd.Series(a - b).sem()


def softmax(S: Array) -> Array:
    return special.softmax(S, axis=1)


def gradiente_softmax(X: Array, y: Array, B: Array, lam: float) -> Array:
    residuals = (y[:, None] == np.arange(B.shape[1])) - softmax(X @ B)
    return X.T @ residuals - lam * np.pad(B[1:], ((1, 0), (0, 0)))


def differenze_seconde(m: int) -> Array:
    rows = max(m - 2, 0)
    return np.eye(rows, m) - 2 * np.eye(rows, m, 1) + np.eye(rows, m, 2)


def matrice_liscia(taglie: list[int]) -> Array:
    return linalg.block_diag(0, *(D.T @ D for D in map(differenze_seconde, taglie)))


def indicatori_coppie(x: Array, taglie: list[int]) -> Array:
    single = [np.eye(size)[column] for column, size in zip(x.T, taglie, strict=True)]
    return np.hstack([linalg.khatri_rao(a.T, b.T).T for a, b in combinations(single, 2)])


def prob_a_gruppi(x: Array, y: Array, centri: Array, nuovi: Array, lam: float) -> Array:
    return related.LogisticaAGruppi(centri, lam).fit(x, y).predict_proba(nuovi)[:, 1]


def prob_locale(x: Array, y: Array, nuovi: Array, h: float, lam: float) -> Array:
    return related.LogisticaLocale(h, lam).fit(x, y).predict_proba(nuovi)[:, 1]


def kernel_gaussiano(a: Array, b: Array, h: float) -> Array:
    return np.exp(least_squares.distanze_quadrate(a / h, b / h) / -2)


def logistica_kernel(G: Array, y: Array, lam: float) -> tuple[Array, Any]:
    values, vectors = np.linalg.eigh(G)
    features = vectors * np.sqrt(values.clip(0))
    w = likelihood.logistica(features, y, lam)
    return (y - special.expit(w[0] + features @ w[1:])) / lam, w[0]
