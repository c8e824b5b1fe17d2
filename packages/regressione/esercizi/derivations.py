"""The exercises whose formula the lessons leave out, each computed by another road."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import special


def scorta_ottima(y: Array, a: float, b: float) -> float:
    return np.quantile(y, a / (a + b), method="inverted_cdf")


def residui_esclusi(X: Array, y: Array) -> Array:
    basis = np.linalg.svd(X, full_matrices=False)[0]
    return (y - basis @ (y @ basis)) / (1 - np.vecdot(basis, basis))


def gradiente_probit(X: Array, y: Array, w: Array) -> Array:
    sign = 2 * y - 1
    margins = sign * (X @ w)
    hazard = np.exp(-(margins**2) / 2 - special.log_ndtr(margins)) / np.sqrt(2 * np.pi)
    return -(sign * hazard) @ X


def lavoro_poisson(X: Array, y: Array, w: Array) -> tuple[Array, Array]:
    return X @ w + y * np.exp(-X @ w) - 1, np.exp(X @ w)


def gradi_di_liberta(X: Array, omega: Array, lam: float) -> float:
    centred = X[:, 1:] - np.average(X[:, 1:], axis=0, weights=omega)
    squares = np.linalg.svdvals(np.sqrt(omega)[:, None] * centred) ** 2
    return 1 + np.sum(squares / (squares + lam))


def pesi_dummy(colonna: Array, valori: list[str], y: Array) -> Array:
    logits = special.logit([y[colonna == value].mean() for value in valori])
    return np.r_[logits[0], logits[1:] - logits[0]]


def da_dclr(w: Array, taglie: list[int]) -> Array:
    """The weights of least penalty among those that give DCLR's scores."""
    blocks = np.split(w[1:], np.cumsum(np.subtract(taglie, 1))[:-1])
    padded = [np.r_[0, block] for block in blocks]
    return np.r_[w[0] + sum(map(np.mean, padded)), *(each - each.mean() for each in padded)]


def errore_corretto(d: Array, rho: float) -> float:
    return np.sqrt(d.var(ddof=1) * (1 / len(d) + rho / (1 - rho)))


def mappa_quadratica(x: Array) -> Any:
    padded = np.c_[np.ones(len(x)), x]
    first, second = np.triu_indices(padded.shape[1])
    return padded[:, first] * padded[:, second] * np.where(first == second, 1, np.sqrt(2))
