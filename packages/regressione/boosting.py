"""The experiment's yardstick: gradient boosting, with its size chosen inside the training data."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from .tuning import MANY_ROWS, Split, brier, splits


def tuned(x: pd.DataFrame, y: np.ndarray, seed: int) -> Pipeline:
    """Not yet fitted. One fit gives the held-out error of every number of trees."""
    words = list(x.select_dtypes(exclude="number"))
    coder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, max_categories=250)
    coding = make_column_transformer((coder, words), remainder="passthrough")
    values = coding.fit_transform(x).astype(float)

    def boosting(leaves: int, trees: int) -> HistGradientBoostingClassifier:
        return HistGradientBoostingClassifier(
            learning_rate=0.2,
            max_iter=trees,
            max_leaf_nodes=leaves,
            categorical_features=list(range(len(words))) or None,
            early_stopping=False,
            # Without it, a class of two rows (nursery) makes the boosting diverge.
            l2_regularization=0.1,
            random_state=seed,
        )

    # On many rows, four leaves never did better.
    most, sizes = (200, [12]) if len(y) > MANY_ROWS else (100, [4, 12])
    folds = splits(len(y), seed)
    errors = np.array(
        [
            sum(_errors(boosting(leaves, most), values, y, each) for each in folds)
            for leaves in sizes
        ]
    )
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    return make_pipeline(coding, boosting(sizes[row], int(column) + 1))


def _errors(model: Any, values: np.ndarray, y: np.ndarray, split: Split) -> np.ndarray:
    seen, unseen = split
    # Boosting refuses a column that has no value in the training rows.
    values = np.where(np.isnan(values[seen]).all(axis=0), 0, values)
    stages = model.fit(values[seen], y[seen]).staged_predict_proba(values[unseen])
    return np.array([brier(prob, model.classes_, y[unseen]) for prob in stages])
