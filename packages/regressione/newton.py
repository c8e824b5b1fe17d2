"""The one solver behind every logistic model.

Each iteration moves along −H⁻¹g, halving the step until the loss falls. Forming H is the
dear part, so a factorised H is kept, with BFGS corrections, while it converges quickly.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import daxpy, ddot

from .loss import Loss, Solve

# An old Hessian is dropped when a step leaves more than this share of the Newton decrement.
SLOW_PROGRESS = 0.1
# A step, the change of gradient that it caused, and their product.
Move = tuple[np.ndarray, np.ndarray, float]


@dataclass
class Solution:
    w: np.ndarray
    iterations: int
    converged: bool
    last_step: np.ndarray


def minimise(
    loss: Loss,
    tol: float,
    max_iter: int,
    start: np.ndarray | None = None,
    solve: Solve | None = None,
) -> Solution:
    """Stops when the next step would move the scores by about `tol`, in the Hessian's norm."""
    w = np.zeros(loss.shape) if start is None else start
    value, gradient = loss.value_and_gradient(w)
    target = tol**2 * loss.mass
    floor = loss.separation_floor
    decrement = np.inf
    moves: list[Move] = []
    for iteration in range(1, max(max_iter, 1) + 1):
        enough = SLOW_PROGRESS * decrement
        if solve is not None:
            step = -_corrected(solve, moves, gradient)
            decrement = -np.vdot(gradient, step)
        if solve is None or not 0 <= decrement <= enough:
            solve, moves = loss.inverse_hessian(w), []
            step = -solve(gradient)
            decrement = -np.vdot(gradient, step)
        if decrement <= target or value < floor:
            return Solution(w + step, iteration, True, step)
        step, value, new_gradient = _descend(loss, w, step, value)
        w, change, gradient = w + step, new_gradient - gradient, new_gradient
        if loss.factorisable and (curvature := float(np.vdot(step, change))) > 0:
            moves.append((step.ravel(), change.ravel(), curvature))
        else:
            solve = None
    return Solution(w, iteration, False, step)


def _descend(
    loss: Loss, w: np.ndarray, step: np.ndarray, value: float
) -> tuple[np.ndarray, float, np.ndarray]:
    rounding = 1e-13 * value
    for _ in range(60):
        new_value, gradient = loss.value_and_gradient(w + step)
        # Under a heavy penalty the values are too noisy to compare, but the loss is convex:
        # if it is still falling at the end of the step, it fell all along.
        if new_value <= value + rounding or np.vdot(gradient, step) <= 0:
            break
        step = step / 2
    return step, new_value, gradient


def _corrected(solve: Solve, moves: list[Move], gradient: np.ndarray) -> np.ndarray:
    """H⁻¹g after a BFGS update for each move. On short vectors BLAS is far quicker than NumPy."""
    g, alongs = gradient.flatten(), []
    for step, change, curvature in reversed(moves):
        alongs.append(ddot(step, g) / curvature)
        g = daxpy(change, g, len(g), -alongs[-1])
    g = solve(g.reshape(gradient.shape)).ravel()
    for step, change, curvature in moves:
        g = daxpy(step, g, len(g), alongs.pop() - ddot(change, g) / curvature)
    return g.reshape(gradient.shape)
