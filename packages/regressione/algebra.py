"""Linear algebra on the design matrix [1, X], which is never built."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.linalg import lapack

Matrix = Any  # a dense array or a sparse CSR array
CACHED_VALUES = 2**16
# Past this condition number of the Gram matrix, its Cholesky factor has too few digits.
WORST_CONDITION = 1e8


def row_blocks(X: Matrix) -> list[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    size = X.shape[0] if sparse.issparse(X) else max(CACHED_VALUES // (X.shape[1] + 2), 1024)
    return [slice(start, start + size) for start in range(0, X.shape[0], max(size, 1))]


def product(X: Matrix, w: np.ndarray) -> np.ndarray:
    """[1, X] w."""
    result = X @ w[1:]
    result += w[0]
    return result


def transposed_product(X: Matrix, r: np.ndarray) -> np.ndarray:
    """[1, X]ᵀ r."""
    return np.concatenate([r.sum(axis=0, keepdims=True), X.T @ r])


def gram(X: Matrix, weights: np.ndarray | None = None) -> np.ndarray:
    """[1, X]ᵀ diag(weights) [1, X]."""
    result = np.zeros((X.shape[1] + 1,) * 2)
    result[0] = transposed_product(X, np.ones(X.shape[0]) if weights is None else weights)
    result[:, 0] = result[0]
    if weights is None:
        result[1:, 1:] = X.T @ X
    elif sparse.issparse(X):
        scaled = X.copy()
        scaled.data *= np.repeat(weights, np.diff(X.indptr))
        result[1:, 1:] = (X.T @ scaled).toarray()
    else:
        for rows in row_blocks(X):
            scaled = X[rows] * np.sqrt(weights[rows, None])
            result[1:, 1:] += scaled.T @ scaled
    return result


class Cholesky:
    """Solves with a symmetric matrix scaled to a unit diagonal, so units do not matter."""

    def __init__(self, matrix: np.ndarray, jitter: float = 0.0) -> None:
        diagonal = matrix.diagonal()
        self.scale = 1 / np.sqrt(np.where(diagonal > 0, diagonal, 1))
        self.scaled = matrix * self.scale * self.scale[:, None]
        self.scaled.flat[:: len(matrix) + 1] += jitter
        try:
            self.factor: np.ndarray | None = np.linalg.cholesky(self.scaled).T
        except np.linalg.LinAlgError:
            self.factor = None

    def condition(self) -> float:
        if self.factor is None:
            return np.inf
        reciprocal = lapack.dpocon(self.factor, np.abs(self.scaled).sum(axis=0).max())[0]
        return 1 / reciprocal if reciprocal > 0 else np.inf

    def solve(self, b: np.ndarray) -> np.ndarray:
        return self.scale * lapack.dpotrs(self.factor, self.scale * b)[0]


@dataclass
class Basis:
    """Uncorrelated columns Z = (X - mean) T that span X's: the careful way with hard data."""

    mean: np.ndarray
    transform: np.ndarray
    null: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, weights: np.ndarray | None, ridge: float = 0.0) -> "Basis":
        weights = np.ones(len(X)) if weights is None else weights
        # Subtracting a row first makes a constant column exactly zero.
        origin = X[weights.argmax()]
        mean = origin + np.average(X - origin, axis=0, weights=weights)
        centred = (X - mean) * np.sqrt(weights[:, None])
        if ridge:
            centred = np.vstack([centred, np.sqrt(ridge) * np.eye(X.shape[1])])
        spread = np.abs(centred).max(axis=0)
        # Stored values are rounded relative to their size, not to their spread.
        rounding = np.finfo(float).eps * np.abs(X).max(axis=0) * np.sqrt(weights.sum())
        spread[spread == 0] = 1
        _, singular, right = linalg.svd(np.linalg.qr(centred / spread, mode="r"))
        noise = np.abs(right[: len(singular)]) @ (rounding / spread)
        kept = np.flatnonzero(singular > noise + singular[0] * 1e-13)
        null = np.linalg.qr(np.delete(right, kept, axis=0).T / spread[:, None])[0]
        return cls(mean, right[kept].T / singular[kept] / spread[:, None], null)

    def columns(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean) @ self.transform

    def original(self, w: np.ndarray) -> np.ndarray:
        """Weights on Z as the weights of least norm on X, intercept first."""
        slopes = self.transform @ w[1:]
        slopes -= self.null @ (self.null.T @ slopes)
        return np.concatenate([w[:1] - self.mean @ slopes, slopes])


def ridge_matrix(columns: int, strength: float) -> np.ndarray:
    return np.diag(np.r_[0.0, np.full(columns, float(strength))])


def standard_errors(X: np.ndarray, weights: np.ndarray, ridge: float) -> np.ndarray:
    """Square roots of the diagonal of ([1, X]ᵀ W [1, X])⁻¹."""
    if ridge:
        raise ValueError("Gli errori standard sono definiti solo per penalita=0.")
    basis = Basis.of(X, weights)
    if basis.null.size:
        raise ValueError("Le colonne di X sono dipendenti: gli errori standard non esistono.")
    intercept = 1 / weights.sum() + np.sum((basis.mean @ basis.transform) ** 2)
    return np.sqrt(np.r_[intercept, np.sum(basis.transform**2, axis=1)])
