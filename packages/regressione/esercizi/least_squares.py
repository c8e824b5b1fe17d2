"""Lessons 00 to 02."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy.spatial.distance import cdist

from .. import linear


def matrice_disegno(x: Array) -> Array:
    return np.c_[np.ones(len(x)), x]


def prodotto_pesato(X: Array, omega: Array) -> Array:
    return np.einsum("i,ij,ik->jk", omega, X, X)


def interpola(t: Array, y: Array) -> Array:
    return np.polyfit(t, y, len(t) - 1)[::-1]


def distanze_quadrate(a: Array, b: Array) -> Array:
    return cdist(a, b, "sqeuclidean")


def perdita_zero_uno(y: Array, previsti: Array) -> Array:
    return np.not_equal(y, previsti)


def perdita_quadratica(y: Array, previsti: Array) -> Array:
    return np.square(y - previsti)


def perdita_logaritmica(q: Array) -> Array:
    return np.log(1 / q)


def rischio_empirico(perdita: Callable[..., Any], f: Callable[..., Any], x: Array, y: Array) -> Any:
    return perdita(y, f(x)).sum() / len(y)


def soglia_migliore(x: Array, y: Array) -> tuple[float, float]:
    middles = np.convolve(np.unique(x), [0.5, 0.5], "valid")
    risks = ((x > middles[:, None]) != y).mean(axis=1)
    return middles[risks.argmin()], risks.min()


def rischi_per_grado(x: Array, y: Array, x_test: Array, y_test: Array, gradi: list[int]) -> Any:
    fits = [np.polynomial.Polynomial.fit(x, y, degree) for degree in gradi]
    return [[np.mean((b - f(a)) ** 2) for f in fits] for a, b in [(x, y), (x_test, y_test)]]


class RegressioneLineare:
    def fit(self, x: Array, y: Array, omega: Array | None = None) -> None:
        model = linear.RegressioneLineare().fit(x, y, omega)
        self.w = np.r_[model.intercept_, model.coef_]

    def predict(self, x: Array) -> Array:
        return matrice_disegno(x) @ self.w


def residui(y: Array, previsti: Array) -> Array:
    return np.subtract(y, previsti)


def r_quadro(y: Array, previsti: Array) -> float:
    return 1 - perdita_quadratica(y, previsti).mean() / y.var()


def norma_minima(X: Array, y: Array, soglia: float = 1e-10) -> Array:
    return np.linalg.pinv(X, soglia) @ y


def soluzione_qr(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y)[0]
