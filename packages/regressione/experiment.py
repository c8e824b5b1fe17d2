"""The paper's table: stratified 10-fold cross-validation, with all tuning inside the folds."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.utils.parallel import Parallel, delayed

from . import boosting, tuning
from .tabular import DCLR, LR

FOLDS = 10
# On this few rows the result depends on how the folds fall, so they are drawn again.
FEW_ROWS, REPEATS = 1000, 3
# Lee (2016), table 4.
PAPER = pd.DataFrame.from_dict(
    {
        "ionosphere": [0.841, 0.751, 0.849],
        "wdbc": [0.827, 0.947, 0.856],
        "breast-w": [0.821, 0.974, 0.953],
        "agaricus": [0.818, 0.964, 0.848],
        "pendigits": [0.753, 0.786, 0.792],
        "nursery": [0.798, 0.891, 0.878],
        "uva": [0.751, 0.919, 0.851],
        "adult": [0.791, 0.811, 0.881],
    },
    orient="index",
    columns=["LR", "VWLR", "DCLR"],
)
UNAVAILABLE = "uva"
# From the most to the least favourable value, as the data's authors list them.
NURSERY_ORDER = {
    "parents": "usual pretentious great_pret",
    "has_nurs": "proper less_proper improper critical very_crit",
    "form": "complete completed incomplete foster",
    "children": "1 2 3 more",
    "housing": "convenient less_conv critical",
    "finance": "convenient inconv",
    "social": "nonprob slightly_prob problematic",
    "health": "recommended priority not_recom",
}
Split = tuple[np.ndarray, np.ndarray]


def folds(y: np.ndarray, seed: int) -> list[Split]:
    repeats = REPEATS if len(y) < FEW_ROWS else 1
    with warnings.catch_warnings(action="ignore"):
        drawn = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed)
        return list(drawn.split(y, y))


def _in_order(x: pd.DataFrame) -> pd.DataFrame:
    ranks = {name: pd.Index(NURSERY_ORDER[name].split()).get_indexer(x[name]) for name in x}
    return pd.DataFrame(ranks)


def _fold(x: pd.DataFrame, y: np.ndarray, split: Split, seed: int) -> dict[str, float]:
    train, test = split
    # Boosting refuses a column that has no value in the training rows.
    x = x.loc[:, x.iloc[train].notna().any()]
    seen = x.iloc[train], y[train], seed

    def accuracy(model: Any, table: pd.DataFrame = x) -> float:
        return np.mean(model.fit(table.iloc[train], y[train]).predict(table.iloc[test]) == y[test])

    variants = tuning.variants(*seen)
    found = {"LR": accuracy(tuning.with_ridge(LR(), *seen).model)}
    if list(x) == list(NURSERY_ORDER) and (ranks := _in_order(x)).min(axis=None) == 0:
        ordinal = tuning.with_ridge(LR(), ranks.iloc[train], y[train], seed)
        found["LR ordinale"] = accuracy(ordinal.model, ranks)
    found["VWLR"] = accuracy(variants["VWLR"].model)
    found["DCLR"] = accuracy(tuning.with_ridge(DCLR(), *seen).model)
    found |= {name: accuracy(each.model) for name, each in variants.items() if name != "VWLR"}
    # What VWLRAutomatica does, without fitting the variants twice.
    found["VWLR automatica"] = found[min(variants, key=lambda name: variants[name].error)]
    return found | {"Gradient boosting": accuracy(boosting.tuned(*seen))}


def standard_error(scores: pd.DataFrame) -> pd.Series:
    """By row, with Nadeau and Bengio's correction: the folds share their training rows."""
    return (scores.var(axis=1) * (1 / scores.count(axis=1) + 1 / (FOLDS - 1))) ** 0.5


def cross_validate(
    sets: dict[str, tuple[pd.DataFrame, pd.Series]],
    seed: int,
    follow: Callable[[Iterable[Any], int], Iterable[Any]] = lambda folds, _: folds,
) -> pd.DataFrame:
    """`follow` is given the folds as they end, and their number."""
    coded = {name: (x, pd.factorize(y, sort=True)[0]) for name, (x, y) in sets.items()}
    jobs = {
        (name, f"parte_{number}"): delayed(_fold)(x, y, split, seed)
        for name, (x, y) in coded.items()
        for number, split in enumerate(folds(y, seed), 1)
    }
    ended = follow(Parallel(n_jobs=-1, return_as="generator")(jobs.values()), len(jobs))
    found: dict[str, dict[str, Any]] = {name: {} for name in sets}
    for scores, (name, part) in zip(ended, jobs, strict=True):
        found[name][part] = scores
    table = pd.concat({k: pd.DataFrame(v) for k, v in found.items()}, names=["dati", "modello"])
    summary = {"accuratezza": table.mean(axis=1), "errore_standard": standard_error(table)}
    return pd.DataFrame(summary).join(table)


def beside_the_paper(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reindex([*table.index, *((UNAVAILABLE, model) for model in PAPER)])
    table.insert(2, "articolo", PAPER.stack().reindex(table.index))
    table.insert(3, "nota", np.where(table.accuratezza.isna(), "dati non disponibili", ""))
    return table
