"""Least squares and ridge, by the quickest of three ways that keeps the digits.

On many columns the normal equations are formed in single precision, and their solution is refined
against the data in double. Otherwise, or if that fails, they are formed in double precision. Data
too ill-conditioned for either goes through QR.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from . import algebra, validation

# The normal equations' relative error is about this rounding, times their condition number.
SINGLE, DOUBLE = 1e-7, 1e-16
# Below this error they need no refinement, and past the next dependent columns could hide in it.
NO_REFINEMENT, WORST_ROUGH_ERROR = 1e-12, 1e-3
ACCURACY, MOST_REFINEMENTS = 1e-11, 4
# From this many columns on, single precision saves more than a refinement costs.
MANY_COLUMNS = 100


def _moments(X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return algebra.transposed_product(X, y if weights is None else weights * y)


class RegressioneLineare(RegressorMixin, BaseEstimator):
    """Minimizza Σ ωᵢ (yᵢ − w₀ − xᵢᵀw)² + penalita · ‖w‖², senza penalizzare l'intercetta.

    Dopo `fit`: `coef_`, `intercept_` e `rank_`, il rango delle colonne centrate. Se le
    colonne sono dipendenti, `coef_` è la soluzione di norma minima.
    """

    def __init__(self, penalita: float = 0.0) -> None:
        self.penalita = penalita

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Stima i pesi; `sample_weight` dà gli ωᵢ."""
        validation.require_penalty(self.penalita)
        X = validation.training_matrix(self, X)
        y = validation.response(y, len(X)).astype(float, copy=False)
        validation.require_finite(y, "y")
        weights = validation.row_weights(sample_weight, len(X))
        mean = y.sum() / len(y) if weights is None else np.average(y, weights=weights)
        y, w = y - mean, None
        self.rank_ = X.shape[1]
        with np.errstate(all="ignore"):
            if X.shape[1] >= MANY_COLUMNS:
                w = self._fit_normally(X, y, weights, is_rough=True)
            if w is None:
                w = self._fit_normally(X, y, weights, is_rough=False)
        if w is None:
            w = self._fit_carefully(X, y, weights)
        self.intercept_, self.coef_ = float(w[0] + mean), w[1:]
        return self

    def _fit_normally(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None, is_rough: bool
    ) -> np.ndarray | None:
        """The solution of the normal equations, or None if it cannot be trusted."""
        if is_rough:
            both = algebra.rough_gram(X, y, weights)
            gram, right = both[:-1, :-1], both[-1, :-1]
        else:
            gram, right = algebra.gram(X, weights), _moments(X, y, weights)
        penalty = algebra.ridge_matrix(X.shape[1], self.penalita)
        normal = algebra.Cholesky(gram + penalty)
        if is_rough:
            error, limit = SINGLE * normal.inverse_norm(), WORST_ROUGH_ERROR
        else:
            error, limit = DOUBLE * normal.condition(), DOUBLE * algebra.WORST_CONDITION
        if not error < limit:
            return None
        w = normal.solve(right)
        if error <= NO_REFINEMENT:
            return w
        last = 1.0
        for _ in range(MOST_REFINEMENTS):
            gradient = penalty @ w
            for rows in algebra.row_blocks(X):
                errors = algebra.product(X[rows], w) - y[rows]
                gradient += _moments(X[rows], errors, None if weights is None else weights[rows])
            step = normal.solve(gradient)
            w -= step
            size = np.abs(step / normal.scale).max() / np.abs(w / normal.scale).max()
            # The steps shrink geometrically: this is about the size of the next.
            if size * max(size / last, error) <= ACCURACY:
                return w
            last = size
        return None

    def _fit_carefully(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None
    ) -> np.ndarray:
        validation.require_finite(X, "X")
        basis = algebra.Basis.of(X, weights, self.penalita)
        Z = basis.columns(X)
        self.rank_ = Z.shape[1]
        normal = algebra.gram(Z, weights)
        normal[1:, 1:] += self.penalita * basis.transform.T @ basis.transform
        return basis.original(algebra.Cholesky(normal).solve(_moments(Z, y, weights)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Un valore previsto per ogni riga di X."""
        return validation.prediction_matrix(self, X) @ self.coef_ + self.intercept_

    def errori_standard(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> np.ndarray:
        """Gli errori standard dei pesi, intercetta per prima, dai dati usati in `fit`."""
        X = validation.prediction_matrix(self, X)
        residuals = validation.response(y, len(X)) - X @ self.coef_ - self.intercept_
        weights = validation.row_weights(sample_weight, len(X))
        weights = np.ones(len(X)) if weights is None else weights
        freedom = np.count_nonzero(weights) - X.shape[1] - 1
        if freedom < 1:
            raise ValueError("Per gli errori standard servono più righe che pesi.")
        variance = weights @ residuals**2 / freedom
        return np.sqrt(variance) * algebra.standard_errors(X, weights, self.penalita)
