"""Least squares and ridge."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from . import algebra, validation

# Below this condition number the normal equations already give 11 digits.
NO_REFINEMENT = 1e4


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
        penalty = algebra.ridge_matrix(X.shape[1], self.penalita)
        with np.errstate(all="ignore"):
            normal = algebra.Cholesky(algebra.gram(X, weights) + penalty)
        condition = normal.condition()

        def correction(residuals: np.ndarray, w: np.ndarray) -> np.ndarray:
            weighted = residuals if weights is None else weights * residuals
            return algebra.transposed_product(X, weighted) - penalty @ w

        if condition < algebra.WORST_CONDITION:
            self.rank_ = X.shape[1]
            w = normal.solve(correction(y, np.zeros(len(penalty))))
            if condition > NO_REFINEMENT:
                w += normal.solve(correction(y - algebra.product(X, w), w))
        else:
            w = self._fit_carefully(X, y, weights)
        self.intercept_, self.coef_ = float(w[0]), w[1:]
        return self

    def _fit_carefully(
        self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None
    ) -> np.ndarray:
        validation.require_finite(X, "X")
        basis = algebra.Basis.of(X, weights, self.penalita)
        Z = basis.columns(X)
        self.rank_ = Z.shape[1]
        normal = algebra.gram(Z, weights)
        normal[1:, 1:] += self.penalita * basis.transform.T @ basis.transform
        mean = np.average(y, weights=weights)
        centred = y - mean if weights is None else weights * (y - mean)
        w = algebra.Cholesky(normal).solve(algebra.transposed_product(Z, centred))
        w[0] += mean
        return basis.original(w)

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
