"""Telling a loop from an array operation without a stopwatch."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .beside import run_beside
from .failure import ControlloFallito

MOST_LINES = 100


def senza_cicli(funzione: Callable[..., Any], *argomenti: Any) -> Any:
    """Chiama la funzione, e fallisce se per rispondere esegue più di cento righe del notebook."""
    result, lines = run_beside(_traced, funzione, *argomenti)
    if lines > MOST_LINES:
        raise ControlloFallito("Il codice esegue troppe istruzioni.", "c'è un ciclo sulle righe")
    return result


def _traced(function: Callable[..., Any], *arguments: Any) -> tuple[Any, int]:
    with counting_lines() as lines:
        return function(*arguments), lines[0]


@contextmanager
def counting_lines(most: float = math.inf) -> Iterator[list[int]]:
    """Counts the notebook's lines as they run, and stops the code past `most`."""
    lines, previous = [0], sys.gettrace()

    def count(frame: Any, event: str, _: Any) -> Any:
        if frame.f_globals.get("__name__") != "__main__":
            return None
        lines[0] += event == "line"
        if lines[0] > most:
            raise TimeoutError
        return count

    sys.settrace(count)
    try:
        yield lines
    finally:
        sys.settrace(previous)
