"""The paper's related work: three ways to bend a logistic boundary."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from . import validation
from .algebra import product, ridge_matrix
from .logistic import LogisticClassifier, RegressioneLogistica
from .loss import Loss
from .newton import minimise


class NonlinearClassifier(LogisticClassifier):
    penalita: float

    def _read(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        if not self.penalita > 0:
            raise ValueError(f"penalita deve essere positiva, non {self.penalita}.")
        X = validation.training_matrix(self, X)
        validation.require_finite(X, "X")
        self.classes_, codes = validation.class_codes(y, len(X))
        return X, codes

    def _fit_part(
        self, X: np.ndarray, codes: np.ndarray, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Weights for a part of the data, which may lack some of the classes."""
        penalty = ridge_matrix(X.shape[1], self.penalita)
        return minimise(Loss(X, codes, len(self.classes_), penalty, weights), 1e-7, 200).w


def _gaussian(A: np.ndarray, B: np.ndarray, width: float) -> np.ndarray:
    return np.exp(-cdist(A, B, "sqeuclidean") / (2 * width**2))


class LogisticaAGruppi(NonlinearClassifier):
    """Divide i dati con k-means e stima una regressione logistica in ogni gruppo.

    `centri` è il numero dei gruppi, oppure la matrice dei loro centri già scelti.
    """

    def __init__(
        self, centri: int | np.ndarray = 4, penalita: float = 1.0, random_state: int = 0
    ) -> None:
        self.centri = centri
        self.penalita = penalita
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Trova i gruppi e stima un modello per ciascuno."""
        X, codes = self._read(X, y)
        centres = np.asarray(self.centri)
        if centres.ndim == 0:
            # Slow to import, and every grading process imports this package.
            from sklearn.cluster import KMeans

            means = KMeans(min(int(centres), len(X)), n_init=10, random_state=self.random_state)
            centres = means.fit(X).cluster_centers_
        used, group = np.unique(cdist(X, centres).argmin(axis=1), return_inverse=True)
        self.centri_ = centres[used]
        self.pesi_ = np.array(
            [self._fit_part(X[group == g], codes[group == g]) for g in range(len(used))]
        )
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """I punteggi del modello del centro più vicino."""
        X = validation.prediction_matrix(self, X)
        w = self.pesi_[cdist(X, self.centri_).argmin(axis=1)]
        return w[:, 0] + np.einsum("ij,ij...->i...", X, w[:, 1:])


class LogisticaLocale(NonlinearClassifier):
    """Un modello per ogni punto da prevedere, con pesi ωᵢ = exp(−‖xᵢ − x‖² / (2 · banda²))."""

    def __init__(self, banda: float = 1.0, penalita: float = 1.0) -> None:
        self.banda = banda
        self.penalita = penalita

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Conserva i dati: il lavoro si fa al momento di prevedere."""
        self.X_, self.codes_ = self._read(X, y)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """I punteggi, ciascuno dal modello centrato nella sua riga."""
        scores = []
        for point in validation.prediction_matrix(self, X)[:, None]:
            weights = _gaussian(point, self.X_, self.banda)[0]
            scores.append(product(point, self._fit_part(self.X_, self.codes_, weights))[0])
        return np.array(scores)


class LogisticaKernel(NonlinearClassifier):
    """f(x) = b + Σ αᵢ k(x, xᵢ), con kernel gaussiano e penalità (penalita / 2) · αᵀKα.

    La matrice K è N × N: oltre 10 000 righe il modello rifiuta i dati.
    """

    def __init__(self, banda: float = 1.0, penalita: float = 1.0) -> None:
        self.banda = banda
        self.penalita = penalita

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Stima b e α: con K = ΦΦᵀ è una regressione logistica ridge su Φ."""
        self.X_, codes = self._read(X, y)
        if len(codes) > 10_000:
            raise ValueError(f"{len(codes)} righe sono troppe per il kernel: il limite è 10 000.")
        values, vectors = np.linalg.eigh(_gaussian(self.X_, self.X_, self.banda))
        kept = values > 1e-12 * values[-1]
        roots, vectors = np.sqrt(values[kept]), vectors[:, kept]
        ridge = RegressioneLogistica(self.penalita).fit(vectors * roots, codes)
        self.intercept_, self.coef_ = ridge.intercept_, ridge.coef_ @ (vectors / roots).T
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Il valore di f in ogni riga."""
        return self._scores(_gaussian(validation.prediction_matrix(self, X), self.X_, self.banda))
