"""Logistic regression on numeric columns."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning

from . import algebra, validation
from .loss import Loss, Solve
from .newton import Solution, minimise

SAMPLE_ROWS_PER_WEIGHT = 100
SMALLEST_SAMPLE = 4000


class SeparazioneWarning(ConvergenceWarning):
    """Le classi sono separabili, del tutto o in parte: non esistono pesi ottimi finiti."""


def probabilities(scores: np.ndarray) -> np.ndarray:
    return expit(np.column_stack([-scores, scores])) if scores.ndim == 1 else softmax(scores, 1)


class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """What the logistic models share, given their `decision_function`."""

    classes_: np.ndarray
    decision_function: Any

    def _store(self, solution: Solution, separated: bool = False) -> None:
        w = solution.w.reshape(len(solution.w), -1)
        self.intercept_, self.coef_ = w[0], w[1:].T
        self.n_iter_ = solution.iterations
        if separated:
            message = (
                "Le classi sono separabili, del tutto o in parte: la perdita non ha minimo e i "
                "pesi restituiti sono solo un'iterata. Usa penalita > 0."
            )
            warnings.warn(message, SeparazioneWarning, stacklevel=3)
        elif not solution.converged:
            message = f"Il metodo di Newton non è arrivato a convergenza in {self.n_iter_} passi."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def _scores(self, design: algebra.Matrix) -> np.ndarray:
        scores = design @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Le probabilità: una riga per osservazione, una colonna per classe di `classes_`."""
        return probabilities(self.decision_function(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """La classe più probabile di ogni riga."""
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]


def is_separated(loss: Loss, solution: Solution) -> bool:
    """Under separation the loss stops falling while Newton's step still moves the scores."""
    if not solution.converged or not loss.separation_floor:
        return False
    return np.abs(algebra.product(loss.X, solution.last_step)).max() > 1e-3


class RegressioneLogistica(LogisticClassifier):
    """Minimizza la somma delle perdite logaritmiche più (penalita / 2) · ‖w‖².

    L'intercetta non è penalizzata; con più di due classi il modello è softmax. Dopo `fit`:
    `coef_`, `intercept_`, `classes_` e `n_iter_`. Su dati separabili dà pesi finiti e un
    `SeparazioneWarning`; se `max_iter` passi non bastano, un `ConvergenceWarning`.
    """

    def __init__(self, penalita: float = 0.0, tol: float = 1e-8, max_iter: int = 200) -> None:
        self.penalita = penalita
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Stima i pesi con il metodo di Newton."""
        validation.require_penalty(self.penalita)
        X = validation.training_matrix(self, X)
        y = validation.response(y, len(X))
        weights = validation.row_weights(sample_weight, len(X))
        if weights is not None:
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        self.classes_, codes = validation.class_codes(y, len(X))
        penalty = algebra.ridge_matrix(X.shape[1], self.penalita)
        loss = Loss(X, codes, len(self.classes_), penalty, weights)
        if solution := self._from_sample(loss):
            self._store(solution)
        else:
            self._store(*self._from_zero(loss))
        return self

    def _from_sample(self, loss: Loss) -> Solution | None:
        """On many rows, a sample supplies both the starting point and the Hessian."""
        size = max(SMALLEST_SAMPLE, SAMPLE_ROWS_PER_WEIGHT * loss.shape[0])
        if len(loss.X) < 3 * size:
            return None
        with np.errstate(all="ignore"):
            if not np.isfinite(loss.X @ np.ones(loss.X.shape[1])).all():
                return None
        rows = np.random.default_rng(0).integers(len(loss.X), size=size)
        weights = np.ones(size) if loss.weights is None else loss.weights[rows]
        weights *= loss.mass / weights.sum()
        sample = replace(loss, X=loss.X[rows], codes=loss.codes[rows], weights=weights)
        if (solve := _first_hessian(sample)) is None:
            return None
        rough = minimise(sample, 1e-5, 20, solve=solve)
        # A finite optimum on the sample proves that the whole is not separable.
        if not rough.converged or is_separated(sample, rough):
            return None
        return minimise(loss, self.tol, self.max_iter, rough.w, sample.inverse_hessian(rough.w))

    def _from_zero(self, loss: Loss) -> tuple[Solution, bool]:
        if (solve := _first_hessian(loss)) is not None:
            solution = minimise(loss, self.tol, self.max_iter, solve=solve)
            return solution, is_separated(loss, solution)
        validation.require_finite(loss.X, "X")
        basis = algebra.Basis.of(loss.X, loss.weights, self.penalita)
        penalty = np.pad(self.penalita * basis.transform.T @ basis.transform, (1, 0))
        loss = replace(loss, X=basis.columns(loss.X), penalty=penalty)
        solution = minimise(loss, self.tol, self.max_iter)
        return replace(solution, w=basis.original(solution.w)), is_separated(loss, solution)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Il logit di ogni riga; con più di due classi, un punteggio per classe."""
        return self._scores(validation.prediction_matrix(self, X))

    def errori_standard(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> np.ndarray:
        """Gli errori standard dei pesi, intercetta per prima, dai dati usati in `fit`."""
        X = validation.prediction_matrix(self, X)
        if len(self.classes_) != 2:
            raise ValueError("Gli errori standard sono disponibili solo per due classi.")
        scores = self._scores(X)
        weights = validation.row_weights(sample_weight, len(X))
        curvature = expit(scores) * expit(-scores) * (1 if weights is None else weights)
        return algebra.standard_errors(X, curvature, self.penalita)


def _first_hessian(loss: Loss) -> Solve | None:
    """Solves with the Hessian at w = 0, or is None if that is too ill-conditioned to trust."""
    curvature = 1 / 4 if loss.classes == 2 else 1 / loss.classes
    with np.errstate(all="ignore"):
        factor = algebra.Cholesky(curvature * algebra.gram(loss.X, loss.weights) + loss.penalty)
    if factor.condition() > algebra.WORST_CONDITION:
        return None
    return factor.solve if loss.classes == 2 else partial(np.apply_along_axis, factor.solve, 0)
