"""Telling a loop from an array operation without a stopwatch."""

from typing import Any

import numpy as np


class Counting(np.ndarray):
    reads = 0

    def __getitem__(self, key: Any) -> Any:
        self.reads += 1
        if self.reads > 100:
            raise RuntimeError("l'array viene letto una riga alla volta")
        return self.view(np.ndarray)[key]


def senza_cicli(array: np.ndarray) -> np.ndarray:
    """Lo stesso array, che dà un RuntimeError se viene indicizzato più di cento volte."""
    return array.view(Counting)
