"""The paper's table: stratified 10-fold cross-validation, with all tuning inside the folds."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import GridSearchCV, ShuffleSplit, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils.parallel import Parallel, delayed

from .tabular import DCLR, LR, VWLR, VWLRCoppie, VWLRLiscia

FOLDS = 10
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
SMOOTH_GRID = [
    {"intervalli": [16], "liscezza": [1, 30], "penalita": [0.03, 1]},
    {"intervalli": [64], "liscezza": [0.1, 300], "penalita": [1]},
]
PAIRS_GRID = {"penalita": [0.3, 30]}
MOST_PAIR_ENTRIES = 10**7


def models(x: pd.DataFrame, seed: int) -> dict[str, Any]:
    def tuned(model: VWLR, grid: Any) -> GridSearchCV:
        # On many rows one held-out fifth is enough to choose.
        splits = ShuffleSplit(1 if len(x) > 2000 else 5, test_size=0.2, random_state=seed)
        return GridSearchCV(model, grid, scoring=_negative_brier, cv=splits)

    words = list(x.select_dtypes(exclude="number"))
    coder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, max_categories=250)
    boosting = HistGradientBoostingClassifier(
        categorical_features=list(range(len(words))) or None,
        early_stopping=False,
        # Without it, a class of two rows (nursery) makes the boosting diverge.
        l2_regularization=0.1,
        random_state=seed,
    )
    return {
        "LR": LR(),
        "VWLR": VWLR(),
        "DCLR": DCLR(),
        "VWLR liscia": tuned(VWLRLiscia(tol=1e-4), SMOOTH_GRID),
        **({"VWLR coppie": tuned(VWLRCoppie(tol=1e-4), PAIRS_GRID)} if pairs_fit(x) else {}),
        "Gradient boosting": make_pipeline(
            make_column_transformer((coder, words), remainder="passthrough"), boosting
        ),
    }


def pairs_fit(x: pd.DataFrame) -> bool:
    return len(x) * x.shape[1] ** 2 / 2 <= MOST_PAIR_ENTRIES


def _negative_brier(model: VWLR, x: pd.DataFrame, y: np.ndarray) -> float:
    """Steadier than accuracy, and defined when a rare class is absent from either side."""
    return -np.sum((model.predict_proba(x) - (y[:, None] == model.classes_)) ** 2)


def _fold(x: pd.DataFrame, y: np.ndarray, fold: int, seed: int) -> dict[str, float]:
    warnings.filterwarnings("ignore", "The least populated class")
    train, test = list(StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(x, y))[fold]
    # Boosting refuses a column that has no value in the training rows.
    x = x.loc[:, x.iloc[train].notna().any()]
    return {
        name: np.mean(model.fit(x.iloc[train], y[train]).predict(x.iloc[test]) == y[test])
        for name, model in models(x, seed).items()
    }


def cross_validate(
    sets: dict[str, tuple[pd.DataFrame, pd.Series]],
    seed: int,
    follow: Callable[[Iterable[Any], int], Iterable[Any]] = lambda folds, _: folds,
) -> pd.DataFrame:
    """`follow` is given the folds as they end, and their number."""
    jobs = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_fold)(x, pd.factorize(y, sort=True)[0], fold, seed)
        for x, y in sets.values()
        for fold in range(FOLDS)
    )
    parts = [f"parte_{fold + 1}" for fold in range(FOLDS)]
    index = pd.MultiIndex.from_product([sets, parts], names=["dati", "parte"])
    scores = pd.DataFrame(list(follow(jobs, len(index))), index)
    folds = pd.concat({name: scores.loc[name].T for name in sets}, names=["dati", "modello"])
    summary = pd.DataFrame(
        {"accuratezza": folds.mean(axis=1), "errore_standard": folds.sem(axis=1)}
    )
    return summary.join(folds)


def beside_the_paper(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reindex([*table.index, *((UNAVAILABLE, model) for model in PAPER)])
    table.insert(2, "articolo", PAPER.stack().reindex(table.index))
    table.insert(3, "nota", np.where(table.accuratezza.isna(), "dati non disponibili", ""))
    return table
