"""The paper's own optimiser, with its misprints corrected."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from .newton import Solution
from .tabular import VWLR


def salita_del_gradiente(
    modello: VWLR, X: ArrayLike, y: ArrayLike, passo: float, iterazioni: int
) -> VWLR:
    """Una copia di `modello` stimata come nell'articolo: w ← w + passo · ∇ℓ(w), da w = 0.

    Avvisa con un `ConvergenceWarning` se alla fine il gradiente non è trascurabile.
    """
    fitted = clone(modello)
    loss = fitted._loss(X, y)
    w = step = np.zeros(loss.shape)
    for _ in range(iterazioni):
        step = -passo * loss.value_and_gradient(w)[1]
        w = w + step
    converged = np.abs(loss.value_and_gradient(w)[1]).max() <= fitted.tol * loss.mass
    fitted._store(Solution(w, iterazioni, converged, step))
    return fitted
