"""Input checks shared by the estimators."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


def require_finite(values: np.ndarray, name: str) -> None:
    if not np.isfinite(values).all():
        raise ValueError(f"{name} contiene valori mancanti (NaN) o infiniti.")


def require_penalty(value: float, name: str = "penalita") -> None:
    if not 0 <= value < np.inf:
        raise ValueError(f"{name} deve essere un numero non negativo, non {value}.")


def training_matrix(model: Any, X: ArrayLike) -> np.ndarray:
    """NaN is left to the caller, who sees it in a sum that it needs anyway."""
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0:
        # All that `validate_data` would do, at a cost that shows on a small fit.
        vars(model).pop("feature_names_in_", None)
        model.n_features_in_ = X.shape[1]
        return X
    return validate_data(model, X, dtype=np.float64, ensure_all_finite=False)


def prediction_matrix(model: Any, X: ArrayLike) -> np.ndarray:
    check_is_fitted(model)
    matrix = validate_data(model, X, reset=False, dtype=np.float64, ensure_all_finite=False)
    require_finite(matrix, "X")
    return matrix


def response(y: ArrayLike, rows: int) -> np.ndarray:
    if y is None:
        raise ValueError("Manca y (requires y to be passed, but the target y is None).")
    values = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if len(values) != rows:
        raise ValueError(f"X ha {rows} righe, ma y ha {len(values)} valori.")
    return values


def class_codes(y: ArrayLike, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted labels, and each row's position among them."""
    values = response(y, rows)
    if values.dtype.kind in "biu" and values.min() == 0 and values.max() == 1:
        return np.array([0, 1], values.dtype), values.astype(np.intp)
    codes, labels = pd.factorize(values, sort=True)
    if codes.min() < 0 or (labels.dtype.kind == "f" and np.isinf(labels).any()):
        raise ValueError("y contiene valori mancanti (NaN) o infiniti.")
    if labels.dtype.kind not in "biu":
        check_classification_targets(labels)
    if len(labels) < 2:
        raise ValueError(
            f"y contiene solo 1 classe ({labels[0]}): ne servono almeno due (one class)."
        )
    return labels, codes


def row_weights(sample_weight: ArrayLike | None, rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight deve avere {rows} valori, non forma {weights.shape}.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight non può avere valori negativi né essere tutto zero.")
    return weights
