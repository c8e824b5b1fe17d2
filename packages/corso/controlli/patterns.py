"""What shows in one wrong result. It is told as an observation: one case proves no cause."""

from functools import partial
from typing import Any

import numpy as np

from .values import simili


def pattern(expected: np.ndarray, got: np.ndarray, tolerance: float) -> str:
    alike = partial(simili, tolleranza=tolerance)
    if alike(-expected, got):
        return "il segno è rovesciato"
    if expected.ndim == 2 and alike(expected.T, got):
        return "righe e colonne sono scambiate"
    if got.shape == expected.shape and (part := _wrong_part(expected, got, tolerance)):
        return part
    # With few distinct values, any of the following could be a coincidence.
    if max(len(np.unique(side[side != 0])) for side in (expected, got)) < 3:
        return ""
    summaries: dict[str, Any] = {"somma": np.sum, "media": np.mean}
    for name, summary in summaries.items():
        if got.ndim == 0 and alike(summary(expected), got):
            return f"restituisci la {name} dei valori, invece dei valori"
        if expected.ndim == 0 and alike(expected, summary(got)):
            return f"restituisci i singoli valori, invece della loro {name}"
    if got.size == expected.size and alike(np.sort(expected, None), np.sort(got, None)):
        return "i valori sono giusti, ma non la loro disposizione"
    if got.shape == expected.shape and got.any():
        factor = np.vdot(got, expected) / np.vdot(got, got)
        if alike(expected, factor * got) and abs(factor - 1) > 0.01:
            return "i valori sono giusti a meno di un fattore costante"
    return ""


def _wrong_part(expected: np.ndarray, got: np.ndarray, tolerance: float) -> str:
    wrong = ~np.isclose(got, expected, tolerance, tolerance)
    if wrong.ndim == 2 and np.array_equal(wrong, np.eye(len(wrong))):
        return "è sbagliata solo la diagonale"
    if wrong.ndim == 1 and wrong.sum() == 1 and (wrong[0] or wrong[-1]):
        return "è sbagliato solo " + ("il primo valore" if wrong[0] else "l'ultimo valore")
    return ""
