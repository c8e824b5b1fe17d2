"""The penalised logistic loss and its derivatives.

    J(w) = Σᵢ ωᵢ · (−log P(yᵢ | xᵢ, w)) + ½ wᵀ P w

`w` has the intercept first: a vector for two classes, a column for each class otherwise.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, softmax

from .algebra import Cholesky, Matrix, gram, is_dense, product, row_blocks, transposed_product

Solve = Callable[[np.ndarray], np.ndarray]
LARGEST_FACTORISED = 1800
# Rows of lesser curvature barely shape the Hessian, and the gradient stays exact.
NEGLIGIBLE_CURVATURE = 1e-6


@dataclass(frozen=True)
class Loss:
    X: Matrix
    codes: np.ndarray
    classes: int
    penalty: Matrix
    weights: np.ndarray | None = None
    # Few digits are wanted, and conjugate gradients reach those sooner.
    is_rough: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        size = self.X.shape[1] + 1
        return (size,) if self.classes == 2 else (size, self.classes)

    @property
    def mass(self) -> float:
        return len(self.codes) if self.weights is None else self.weights.sum()

    @cached_property
    def separation_floor(self) -> float:
        """A loss this small means that every row is on its own side; 0 if a penalty forbids it."""
        if abs(self.penalty).sum() > 0:
            return 0.0
        return 1e-4 * (1 if self.weights is None else self.weights.min())

    @cached_property
    def factorisable(self) -> bool:
        largest = LARGEST_FACTORISED // (8 if self.is_rough else 1)
        return is_dense(self.X) or math.prod(self.shape) <= largest

    @cached_property
    def _blocks(self) -> list[tuple[Matrix, np.ndarray, np.ndarray | None]]:
        """The rows, classes and weights of each run. Two classes are given as signs, 1 − 2y."""
        labels = 1.0 - 2.0 * self.codes if self.classes == 2 else self.codes
        blocks = row_blocks(self.X)
        if len(blocks) == 1:
            return [(self.X, labels, self.weights)]
        return [
            (self.X[rows], labels[rows], None if self.weights is None else self.weights[rows])
            for rows in blocks
        ]

    def value_and_gradient(self, w: np.ndarray) -> tuple[float, np.ndarray]:
        gradient = self.penalty.dot(w)
        value = np.vdot(w, gradient) / 2
        terms = _binary_terms if self.classes == 2 else _softmax_terms
        for X, labels, weights in self._blocks:
            losses, errors = terms(product(X, w), labels)
            if weights is not None:
                losses *= weights
                errors = (errors.T * weights).T
            value += losses.sum()
            gradient += transposed_product(X, errors)
        return value, gradient

    def inverse_hessian(self, w: np.ndarray) -> Solve:
        scores = product(self.X, w)
        weights = np.ones(len(scores)) if self.weights is None else self.weights
        if not self.factorisable:
            return self._conjugate_gradients(scores, weights)
        if self.classes == 2:
            hessian = gram(self.X, weights * expit(scores) * expit(-scores)) + self.penalty
        else:
            hessian = self._softmax_hessian(softmax(scores, axis=1), weights)
        # The jitter keeps the factor real where separation has flattened the loss.
        jitter = 1e-13
        while (factor := Cholesky(hessian, jitter)).factor is None:
            jitter *= 100
        return lambda g: factor.solve(g.ravel(order="F")).reshape(g.shape, order="F")

    def _softmax_hessian(self, prob: np.ndarray, weights: np.ndarray) -> np.ndarray:
        size = self.shape[0]
        blocks = np.zeros((self.classes, size, self.classes, size))
        for a, b in combinations(range(self.classes), 2):
            curvature = weights * prob[:, a] * prob[:, b]
            rows = curvature > NEGLIGIBLE_CURVATURE * curvature.max()
            block = gram(self.X[rows], curvature[rows])
            blocks[a, :, b] = blocks[b, :, a] = -block
            blocks[a, :, a] += block
            blocks[b, :, b] += block
        for a in range(self.classes):
            blocks[a, :, a] += self.penalty
        # Shifting every class alike changes nothing: give that direction a curvature.
        each = np.arange(size)
        blocks[:, each, :, each] += np.einsum("aiai->i", blocks)[:, None, None] / self.classes**2
        return blocks.reshape(self.classes * size, -1)

    def _conjugate_gradients(self, scores: np.ndarray, weights: np.ndarray) -> Solve:
        prob = expit(scores) if self.classes == 2 else softmax(scores, axis=1)
        weighted = (prob.T * weights).T
        curvature = (weighted * (1 - prob)).reshape(len(prob), -1).sum(axis=1)
        rows = curvature > NEGLIGIBLE_CURVATURE * curvature.max()
        # A Hessian good to seven digits is good enough, and half the size.
        kind = np.float32 if self.is_rough else float
        X = (self.X if rows.all() else self.X[rows]).astype(kind)
        across, prob, weighted = X.T, prob[rows].astype(kind), weighted[rows].astype(kind)

        def times_hessian(flat: np.ndarray) -> np.ndarray:
            v = flat.reshape(self.shape)
            change = product(X, v.astype(kind))
            change -= prob * change if self.classes == 2 else np.vecdot(prob, change)[:, None]
            change *= weighted
            curved = np.concatenate([change.sum(axis=0, keepdims=True), across @ change])
            return (curved + self.penalty @ v).ravel()

        hessian = LinearOperator((np.prod(self.shape),) * 2, times_hessian, dtype=float)
        goal = {"rtol": 0.3, "maxiter": 50} if self.is_rough else {"rtol": 0.1, "maxiter": 500}
        return lambda g: cg(hessian, g.ravel(), **goal)[0].reshape(g.shape)


def _binary_terms(scores: np.ndarray, sign: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's loss and π − y, exact in the tails too."""
    against = sign * scores
    odds = np.exp(np.minimum(against, 500.0))
    return np.maximum(np.log1p(odds), against), sign * odds / (1.0 + odds)


def _softmax_terms(scores: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    observed = np.arange(len(codes)), codes
    scores -= scores.max(axis=1, keepdims=True)
    errors = np.exp(scores)
    total = errors.sum(axis=1)
    errors /= total[:, None]
    errors[observed] -= 1
    return np.log(total) - scores[observed], errors
