"""Lessons 03 to 05."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy.special import log_expit

from .. import algebra, logistic
from . import least_squares


def sigmoide(s: Array) -> Array:
    return np.exp(log_expit(s))


def perdita(X: Array, y: Array, w: Array) -> float:
    return -log_expit((2 * y - 1) * (X @ w)).sum()


def gradiente(X: Array, y: Array, w: Array) -> Array:
    return (sigmoide(X @ w) - y) @ X


def hessiana(X: Array, w: Array) -> Array:
    return least_squares.prodotto_pesato(X, _curvature(X @ w))


def _curvature(scores: Array) -> Array:
    return sigmoide(scores) * sigmoide(-scores)


def gradiente_numerico(f: Callable[[Array], float], w: Array, h: float = 1e-5) -> Array:
    above, below = ([f(point) for point in w + step * np.eye(len(w))] for step in (h, -h))
    return np.subtract(above, below) / (2 * h)


def minimi_quadrati_pesati(X: Array, z: Array, omega: Array) -> Array:
    return algebra.Cholesky((X.T * omega) @ X).solve((omega * z) @ X)


def passo_irls(X: Array, y: Array, w: Array) -> tuple[Array, Array]:
    scores = X @ w
    z = scores + (2 * y - 1) / sigmoide((2 * y - 1) * scores)
    return z, minimi_quadrati_pesati(X, z, _curvature(scores))


def passo_newton(X: Array, y: Array, w: Array) -> Array:
    return passo_irls(X, y, w)[1]


def logistica(x: Array, y: Array, lam: float = 0, omega: Array | None = None) -> Array:
    return _fitted(pickle.dumps((np.asarray(x), np.asarray(y), lam, omega))).copy()


@lru_cache(maxsize=128)
def _fitted(pickled: bytes) -> Array:
    """Every student of a class needs the same fits."""
    x, y, lam, omega = pickle.loads(pickled)
    model = logistic.RegressioneLogistica(lam).fit(x, y, omega)
    return np.r_[model.intercept_, model.coef_[0]]


class RegressioneLogistica:
    def fit(self, x: Array, y: Array) -> None:
        self.w = logistica(x, y)

    def predict(self, x: Array) -> Array:
        return algebra.product(x, self.w) > 0


def dimezza(f: Callable[[Array], float], w: Array, d: Array) -> Array:
    return next((point for point in w + 0.5 ** np.c_[:30] * d if f(point) < f(w)), w)


def irls_ridge(X: Array, y: Array, lam: float) -> Array:
    return logistica(X[:, 1:], y, lam)


def parti_stratificate(y: Array, k: int, seme: int) -> Array:
    shuffled = np.random.default_rng(seme).permutation(len(y))
    return shuffled[np.argsort(np.asarray(y)[shuffled], kind="stable")].argsort() % k


def scegli_lambda(
    stima: Callable[..., Array], x: Array, y: Array, parti: Array, griglia: list[float]
) -> tuple[float, Array]:
    total = np.zeros(len(griglia))
    for seen in parti != np.unique(parti)[:, None]:
        X = least_squares.matrice_disegno((x - x[seen].mean(axis=0)) / x[seen].std(axis=0))
        total += [perdita(X[~seen], y[~seen], stima(X[seen], y[seen], lam)) for lam in griglia]
    return griglia[total.argmin()], total / len(y)


def calibrazione(prob: Array, y: Array, m: int) -> Any:
    band = np.digitize(prob, np.arange(1, m) / m)
    counts = np.bincount(band)
    return [np.bincount(band, each)[counts > 0] / counts[counts > 0] for each in (prob, y)]


def errori_standard(X: Array, w: Array) -> Array:
    return algebra.standard_errors(X[:, 1:], _curvature(X @ w), 0)
