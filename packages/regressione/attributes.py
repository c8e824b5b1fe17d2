"""From a table's columns to numbered values, and from those to indicators."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

UNSEEN = -1
NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal")
MISSING = "(mancante)"
NO_CATEGORIES = pd.Index([])


@dataclass
class Attribute:
    """The values of one column: intervals or categories, then the missing one if it occurred."""

    name: str
    cuts: np.ndarray | None
    categories: pd.Index
    has_missing: bool

    @classmethod
    def learn(
        cls, column: pd.Series, find_cuts: Callable[[np.ndarray, np.ndarray], np.ndarray]
    ) -> tuple["Attribute", np.ndarray]:
        """The attribute and the column's codes. `find_cuts` gets known values and their mask."""
        if is_numeric(column):
            values = numbers(column)
            known = ~np.isnan(values)
            cuts = find_cuts(values[known], known) if known.any() else np.empty(0)
            attribute = cls(str(column.name), cuts, NO_CATEGORIES, not known.all())
            return attribute, attribute.codes(column)
        codes, found = pd.factorize(column, sort=True)
        attribute = cls(str(column.name), None, pd.Index(list(found)), codes.min() < 0)
        return attribute, np.where(codes < 0, len(found), codes)

    @property
    def ordered_size(self) -> int:
        """How many of the values are intervals, and so have neighbours."""
        return 0 if self.cuts is None else len(self.cuts) + 1

    @property
    def size(self) -> int:
        return self.ordered_size + len(self.categories) + int(self.has_missing)

    @property
    def labels(self) -> list[str]:
        names = [str(category) for category in self.categories]
        if self.cuts is not None:
            ends = [-np.inf, *self.cuts, np.inf]
            names = [f"({a:.10g}, {b:.10g}]" for a, b in zip(ends, ends[1:], strict=False)]
        return names + [MISSING] * int(self.has_missing)

    def codes(self, column: pd.Series) -> np.ndarray:
        if self.cuts is None:
            codes = self.categories.get_indexer(column)
        else:
            codes = self.cuts.searchsorted(numbers(column))
        return np.where(pd.isna(column.array), self.size - 1 if self.has_missing else UNSEEN, codes)


def typed(column: pd.Series) -> pd.Series:
    """Numbers are numbers, also in a column of objects, beside None or pd.NA."""
    if column.dtype == object and pd.api.types.infer_dtype(column.dropna()) in NUMBER_KINDS:
        return column.where(column.notna(), np.nan).astype(float)
    return column.infer_objects() if column.dtype == object else column


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def numbers(column: pd.Series) -> np.ndarray:
    values = column.array.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise ValueError(f"La colonna «{column.name}» contiene valori infiniti.")
    return values


def quantile_cuts(values: np.ndarray, intervals: int) -> np.ndarray:
    """Intervals of equal count. A much repeated value takes up one of them, not many."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= intervals:
        return (distinct[:-1] + distinct[1:]) / 2
    capped = counts.astype(float)
    for _ in range(intervals):
        capped = np.minimum(capped, capped.sum() / intervals)
    total = capped.cumsum()
    shares = total[-1] * np.arange(1, intervals) / intervals
    last = np.unique(np.minimum(total.searchsorted(shares * (1 - 1e-12)), len(distinct) - 2))
    return (distinct[last] + distinct[last + 1]) / 2


def indicators(codes: np.ndarray, sizes: list[int]) -> sparse.csr_array:
    """One 0/1 column for each value; a negative code lights none."""
    return lit_columns(codes + np.cumsum([0, *sizes[:-1]]), codes >= 0, sum(sizes))


def lit_columns(columns: np.ndarray, lit: np.ndarray, width: int) -> sparse.csr_array:
    starts = np.r_[0, lit.sum(axis=1).cumsum()].astype(np.int32)
    indices = columns[lit].astype(np.int32)
    return sparse.csr_array((np.ones(len(indices)), indices, starts), (len(columns), width))
