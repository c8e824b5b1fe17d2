"""A few numbers that tell one wrong result from another, and from which it cannot be rebuilt."""

import zlib
from typing import Any

import numpy as np

# What kind of result it is; then, if it has values, their measures in units of the tolerance.
Sign = list[Any]


def of_text(text: str) -> Sign:
    return [f"{zlib.crc32(text.encode(errors='replace')):x}"]


def of_numbers(values: np.ndarray, tolerance: float) -> Sign:
    shape = "x".join(map(str, values.shape))
    if not np.isfinite(values).all():
        return [f"{shape} non finito"]
    # Like the tolerance, arcsinh is absolute near zero and relative far from it.
    levels, positions = np.arcsinh(values.real).ravel(), np.arange(1, values.size + 1)
    means = [np.mean(levels * wave(positions**2)) for wave in (np.sin, np.cos)]
    size = np.log10(np.abs(values).max() + 1e-13)
    return [shape, *(round(each / max(tolerance, 1e-9)) for each in means), round(size)]


def agree(a: Sign | None, b: Sign | None) -> bool:
    """None is the sign of a trial that was passed."""
    if not (a and b):
        return a == b
    return a[0] == b[0] and all(abs(x - y) <= 1 for x, y in zip(a[1:], b[1:], strict=False))
