"""Where each exercise stands."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .checking import Checker
from .screen import State, state_of


def rows(plan: dict[str, Any], checker: Checker) -> Iterator[tuple[str, State, str]]:
    saved = _saved_cells(_own_file(plan, checker.notebook))
    if any(checker.notebook.get(name) == seed for name, seed in plan["unsigned"].items()):
        yield "La tua email o matricola", State.UNKNOWN, "manca: scrivila in cima, e riesegui tutto"
    for name, exercise in plan["exercises"].items():
        if exercise["checks"] and any(map(checker.stage.is_endless, exercise["names"])):
            yield exercise["title"], State.FAILED, "non finisce in tempo"
        elif exercise["checks"]:
            trials = checker.check(name)
            passed = sum(not trial.failure for trial in trials)
            yield exercise["title"], state_of(trials), f"prove superate: {passed} su {len(trials)}"
        elif exercise["id"] not in saved:
            yield exercise["title"], State.UNKNOWN, "da qui non si vede: controlla tu"
        elif saved[exercise["id"]].split() in ([], exercise["blank"].split()):
            yield exercise["title"], State.TO_DO, "nell'ultimo salvataggio è in bianco"
        else:
            yield exercise["title"], State.WRITTEN, "sarà valutata alla correzione"


def what_to_hand_in(plan: dict[str, Any], notebook: dict[str, Any]) -> str:
    return (
        "In un esame le prove visibili guardano solo la forma delle risposte. "
        * plan["is_exam"]
        + f"Salva il notebook e consegna il file {_own_file(plan, notebook)}, in una sola "
        "versione. Alla correzione si aggiungono le prove nascoste."
    )


def _own_file(plan: dict[str, Any], notebook: dict[str, Any]) -> Path:
    told = notebook.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
    path = Path(Path(told).name)
    return path if path.is_file() else Path(plan["file"])


def _saved_cells(path: Path) -> dict[str, str]:
    """A kernel never sees the text cells, so they are read from the notebook's file."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (OSError, ValueError):
        return {}
    return {cell.get("id", "?"): "".join(cell["source"]) for cell in cells}
