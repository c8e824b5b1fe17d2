"""The one solver behind every logistic model.

Each iteration moves along −H⁻¹g, halving the step until the loss falls. Forming H is the
dear part, so a factorised H is kept, with BFGS corrections, while it converges quickly.
"""

from dataclasses import dataclass

import numpy as np

from .loss import Loss, Solve

# An old Hessian is dropped when a step leaves more than this share of the Newton decrement.
SLOW_PROGRESS = 0.1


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
    for iteration in range(1, max(max_iter, 1) + 1):
        if solve is not None:
            step = -solve(gradient)
            if not 0 <= -np.vdot(gradient, step) <= SLOW_PROGRESS * decrement:
                solve = None
        if solve is None:
            solve = loss.inverse_hessian(w)
            step = -solve(gradient)
        decrement = -np.vdot(gradient, step)
        if decrement <= target or value < floor:
            return Solution(w + step, iteration, True, step)
        step, value, new_gradient = _descend(loss, w, step, value)
        solve = _corrected(solve, step, new_gradient - gradient) if loss.factorisable else None
        w, gradient = w + step, new_gradient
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


def _corrected(solve: Solve, step: np.ndarray, change: np.ndarray) -> Solve | None:
    """The BFGS update of H⁻¹ for a step and the change of gradient that it caused."""
    curvature = np.vdot(step, change)
    if curvature <= 0:
        return None

    def updated(g: np.ndarray) -> np.ndarray:
        along = np.vdot(step, g) / curvature
        rest = solve(g - along * change)
        return rest + (along - np.vdot(change, rest) / curvature) * step

    return updated
