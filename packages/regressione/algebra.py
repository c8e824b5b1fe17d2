"""Linear algebra on the design matrix [1, X], which is never built."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

Matrix = Any  # a dense array or a sparse CSR array
CACHED_VALUES = 2**16
LARGEST_UNTHREADED = 32
# Past this condition number of the Gram matrix, its Cholesky factor has too few digits.
WORST_CONDITION = 1e8


def is_dense(X: Matrix) -> bool:
    return isinstance(X, np.ndarray)


def row_blocks(X: Matrix, least: int = 1024) -> list[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    size = max(CACHED_VALUES // (X.shape[1] + 2), least) if is_dense(X) else X.shape[0]
    return [slice(start, start + size) for start in range(0, X.shape[0], max(size, 1))]


def product(X: Matrix, w: np.ndarray) -> np.ndarray:
    """[1, X] w."""
    result = X @ w[1:]
    result += w[0]
    return result


def transposed_product(X: Matrix, r: np.ndarray) -> np.ndarray:
    """[1, X]ᵀ r."""
    result = np.empty((X.shape[1] + 1, *r.shape[1:]))
    result[0], result[1:] = np.add.reduce(r), X.T @ r
    return result


def gram(X: Matrix, weights: np.ndarray | None = None) -> np.ndarray:
    """[1, X]ᵀ diag(weights) [1, X]."""
    result = np.zeros((X.shape[1] + 1,) * 2)
    result[0] = transposed_product(X, np.ones(X.shape[0]) if weights is None else weights)
    result[:, 0] = result[0]
    if weights is None:
        result[1:, 1:] = X.T @ X
    elif not is_dense(X):
        scaled = X.copy()
        scaled.data *= np.repeat(weights, np.diff(X.indptr))
        result[1:, 1:] = (X.T @ scaled).toarray()
    else:
        for rows in row_blocks(X):
            scaled = X[rows] * np.sqrt(weights[rows, None])
            result[1:, 1:] += scaled.T @ scaled
    return result


def rough_gram(X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """[1, X, y]ᵀ diag(weights) [1, X, y] in single precision: seven digits, in half the time."""
    result = np.zeros((X.shape[1] + 2,) * 2)
    for rows in row_blocks(X, least=2048):
        block = np.empty((len(y[rows]), len(result)), np.float32)
        block[:, 0], block[:, 1:-1], block[:, -1] = 1, X[rows], y[rows]
        if weights is not None:
            block *= np.sqrt(weights[rows, None]).astype(np.float32)
        result += block.T @ block
    return result


def _upper_factor(matrix: np.ndarray) -> np.ndarray | None:
    """SciPy is quicker to call, but on a larger matrix its threads would fight with NumPy's."""
    if len(matrix) <= LARGEST_UNTHREADED:
        factor, failed = lapack.dpotrf(matrix.T)
        return None if failed else factor
    try:
        return np.linalg.cholesky(matrix).T
    except np.linalg.LinAlgError:
        return None


class Cholesky:
    """Solves with a symmetric matrix scaled to a unit diagonal, so units do not matter."""

    def __init__(self, matrix: np.ndarray, jitter: float = 0.0) -> None:
        diagonal = matrix.diagonal()
        self.scale = 1 / np.sqrt(np.where(diagonal > 0, diagonal, 1))
        self.scaled = matrix * self.scale * self.scale[:, None]
        self.scaled.flat[:: len(matrix) + 1] += jitter
        self.factor = _upper_factor(self.scaled)

    def condition(self) -> float:
        if self.factor is None:
            return np.inf
        reciprocal = lapack.dpocon(self.factor, lapack.dlange("1", self.scaled.T))[0]
        return 1 / reciprocal if reciprocal > 0 else np.inf

    def inverse_norm(self) -> float:
        """By inverse iteration. LAPACK's estimate can be a thousand times too small."""
        if self.factor is None:
            return np.inf
        v = np.sin(np.arange(1, len(self.scale) + 1) ** 2)
        for _ in range(3):
            v = lapack.dpotrs(self.factor, v / np.linalg.norm(v))[0]
        return float(np.linalg.norm(v))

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
    return np.diag([0.0] + [float(strength)] * columns)


def standard_errors(X: np.ndarray, weights: np.ndarray, ridge: float) -> np.ndarray:
    """Square roots of the diagonal of ([1, X]ᵀ W [1, X])⁻¹."""
    if ridge:
        raise ValueError("Gli errori standard sono definiti solo per penalita=0.")
    basis = Basis.of(X, weights)
    if basis.null.size:
        raise ValueError("Le colonne di X sono dipendenti: gli errori standard non esistono.")
    intercept = 1 / weights.sum() + np.sum((basis.mean @ basis.transform) ** 2)
    return np.sqrt(np.r_[intercept, np.sum(basis.transform**2, axis=1)])
