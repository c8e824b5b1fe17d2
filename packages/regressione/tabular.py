"""The models of Lee (2016) and two extensions. They differ only in coding and penalty."""

from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from . import validation
from .algebra import Matrix
from .attributes import (
    UNSEEN,
    Attribute,
    indicators,
    is_numeric,
    lit_columns,
    numbers,
    quantile_cuts,
    typed,
)
from .caim import caim_cuts
from .logistic import LogisticClassifier, is_separated
from .loss import Loss
from .newton import minimise

ROUGH_FROM = 1e-3


def read_table(model: Any, X: ArrayLike, reset: bool) -> list[pd.Series]:
    if isinstance(X, pd.DataFrame) and not X.empty:
        table = X
    else:
        cells = np.array(X, dtype=object) if isinstance(X, list) else X
        table = pd.DataFrame(check_array(cells, dtype=None, ensure_all_finite=False))
    validate_data(model, X, reset=reset, skip_check_array=True)
    return [typed(column) for _, column in table.items()]


class TableClassifier(LogisticClassifier):
    """Reads a table, numbers each column's values, and fits a logistic model on their coding."""

    def __init__(self, penalita: float = 0.001, tol: float = 1e-8, max_iter: int = 200) -> None:
        self.penalita = penalita
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Impara i valori di ogni colonna e stima i pesi con il metodo di Newton."""
        loss = self._loss(X, y)
        solution = minimise(loss, self.tol, self.max_iter)
        self._store(solution, is_separated(loss, solution))
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Il logit di ogni riga; con più di due classi, un punteggio per classe."""
        check_is_fitted(self)
        return self._scores(self._coded(X))

    def _coded(self, X: ArrayLike) -> Matrix:
        return self._design(self._values(read_table(self, X, reset=False)))

    def _loss(self, X: ArrayLike, y: ArrayLike) -> Loss:
        validation.require_penalty(self.penalita)
        columns = read_table(self, X, reset=True)
        self.classes_, labels = validation.class_codes(y, len(columns[0]))
        values, labels, counts = self._learn(columns, labels)
        design = self._design(values)
        penalty = self._penalty_matrix(design.shape[1])
        return Loss(design, labels, len(self.classes_), penalty, counts, self.tol >= ROUGH_FROM)

    def _penalty_matrix(self, size: int) -> Matrix:
        """With an empty row and column for the intercept; `block_diag` is far slower."""
        inner = self._penalty(size)
        return sparse.csr_array(
            (inner.data, inner.indices + 1, np.r_[0, inner.indptr]), (size + 1,) * 2
        )

    def _learn(
        self, columns: list[pd.Series], labels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The distinct rows of codes, their labels, and how often each occurs."""
        learned = [
            Attribute.learn(column, lambda values, known: self._cuts(values, labels[known]))
            for column in columns
        ]
        self.attributes_ = [attribute for attribute, _ in learned]
        row = labels
        for attribute, codes in learned:
            if row.max() > 2**62 // attribute.size:
                row = pd.factorize(row)[0]
            row = row * attribute.size + codes
        _, first, counts = np.unique(row, return_index=True, return_counts=True)
        values = np.column_stack([codes[first] for _, codes in learned])
        return values, labels[first], counts.astype(float)

    def _values(self, columns: list[pd.Series]) -> np.ndarray:
        return np.column_stack(list(map(Attribute.codes, self.attributes_, columns)))

    def _cuts(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return caim_cuts(values, labels, len(self.classes_))[0]

    def _design(self, values: np.ndarray) -> Matrix:
        return indicators(values, [attribute.size for attribute in self.attributes_])

    def _penalty(self, size: int) -> Matrix:
        return self.penalita * sparse.eye_array(size, format="csr")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class LR(TableClassifier):
    """Un peso per attributo: numeri e categorie (numerate in ordine) vengono standardizzati.

    Un valore mancante o mai visto vale quanto la media della sua colonna.
    """

    def _learn(
        self, columns: list[pd.Series], labels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, None]:
        self.categories_ = [
            None if is_numeric(column) else pd.Index(list(pd.factorize(column, sort=True)[1]))
            for column in columns
        ]
        values = self._values(columns)
        table = pd.DataFrame(values)
        self.mean_ = table.mean().to_numpy()
        self.scale_ = table.std(ddof=0).where(table.max() > table.min(), np.inf).to_numpy()
        return values, labels, None

    def _values(self, columns: list[pd.Series]) -> np.ndarray:
        def numbered(column: pd.Series, categories: pd.Index | None) -> np.ndarray:
            if categories is None:
                return numbers(column)
            codes = categories.get_indexer(column)
            return np.where(codes == UNSEEN, np.nan, codes)

        return np.column_stack(list(map(numbered, columns, self.categories_)))

    def _design(self, values: np.ndarray) -> Matrix:
        return np.nan_to_num((values - self.mean_) / self.scale_)


class DCLR(TableClassifier):
    """Codifica dummy dopo CAIM: il primo valore di ogni attributo fa da riferimento.

    Un valore mai visto è trattato come quello di riferimento.
    """

    def _design(self, values: np.ndarray) -> Matrix:
        return indicators(values - 1, [attribute.size - 1 for attribute in self.attributes_])


class VWLR(TableClassifier):
    """Un peso per ogni valore di ogni attributo; le colonne numeriche passano per CAIM.

    «Mancante» è un valore come gli altri; un valore mai visto ha peso zero.
    """

    def tabella_pesi(self) -> pd.DataFrame:
        """I pesi per attributo e valore: una colonna `peso`, o una per classe se sono più di 2."""
        check_is_fitted(self)
        index = pd.MultiIndex.from_tuples(self._weight_names(), names=["attributo", "valore"])
        columns = ["peso"] if len(self.classes_) == 2 else list(self.classes_)
        return pd.DataFrame(self.coef_.T, index, columns)

    def _weight_names(self) -> list[tuple[str, str]]:
        return [(each.name, label) for each in self.attributes_ for label in each.labels]


class VWLRLiscia(VWLR):
    """VWLR su `intervalli` quantili, con in più (liscezza / 2) · Σ (wᵥ₋₁ − 2wᵥ + wᵥ₊₁)²."""

    def __init__(
        self,
        penalita: float = 0.1,
        liscezza: float = 10.0,
        intervalli: int = 16,
        tol: float = 1e-8,
        max_iter: int = 200,
    ) -> None:
        super().__init__(penalita, tol, max_iter)
        self.liscezza = liscezza
        self.intervalli = intervalli

    def _cuts(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return quantile_cuts(values, self.intervalli)

    def _penalty(self, size: int) -> Matrix:
        validation.require_penalty(self.liscezza, "liscezza")
        starts = np.cumsum([0, *(each.size for each in self.attributes_)])
        firsts = [
            at + np.arange(a.ordered_size - 2)
            for at, a in zip(starts, self.attributes_, strict=False)
        ]
        rows = sparse.diags_array([1.0, -2, 1], offsets=[0, 1, 2], shape=(size, size + 2))
        differences = rows.tocsr()[np.concatenate(firsts), :size]
        return super()._penalty(size) + self.liscezza * (differences.T @ differences)


class VWLRCoppie(VWLR):
    """VWLR su `intervalli` quantili, con un peso anche per ogni coppia di valori osservata."""

    def __init__(
        self, penalita: float = 1.0, intervalli: int = 5, tol: float = 1e-8, max_iter: int = 200
    ) -> None:
        super().__init__(penalita, tol, max_iter)
        self.intervalli = intervalli

    def _cuts(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return quantile_cuts(values, self.intervalli)

    def _learn(
        self, columns: list[pd.Series], labels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        values, labels, counts = super()._learn(columns, labels)
        self.pairs_ = pd.Index(np.sort(pd.unique(self._joint(values).ravel())))
        return values, labels, counts

    def _joint(self, values: np.ndarray) -> np.ndarray:
        """A number for each row and pair of attributes, which tells the pair and its two values."""
        first, second = np.triu_indices(values.shape[1], 1)
        left, right, side = values[:, first], values[:, second], self._side()
        joint = (np.arange(len(first)) * side + left) * side + right
        return np.where((left == UNSEEN) | (right == UNSEEN), UNSEEN, joint)

    def _side(self) -> int:
        return max(attribute.size for attribute in self.attributes_)

    def _design(self, values: np.ndarray) -> Matrix:
        joint = self._joint(values)
        found = self.pairs_.get_indexer(joint.ravel()).reshape(joint.shape)
        pairs = lit_columns(found, found >= 0, len(self.pairs_))
        return sparse.hstack([super()._design(values), pairs], format="csr")

    def _weight_names(self) -> list[tuple[str, str]]:
        names, side = super()._weight_names(), self._side()
        pairs = list(combinations([(each.name, each.labels) for each in self.attributes_], 2))
        for joint in self.pairs_:
            (first, left), (second, right) = pairs[joint // side**2]
            u, v = divmod(joint % side**2, side)
            names.append((f"{first} × {second}", f"{left[u]} × {right[v]}"))
        return names
