"""Takes out of a submission what `genera` added for the student, and puts the checks back."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...course.lesson import ILLUSTRATION, Cell, Notebook, grade_id, squeezed
from .reading import Submitted

APART = re.compile(r"\s*%%lezione\b.*\n?")
CHECK = re.compile(r"""^lezione\.controlla\(["'](.+)["']\)\s*$""", re.M)
OURS = re.compile(
    rf"{CHECK.pattern}|^lezione\.riepilogo\(\)\s*$|(?s:\A# Esegui questa cella.*^lezione = .*?\)$)",
    re.M,
)
PLACEHOLDER = re.compile(r"^> \*\*(.+)\*\* \*\(con un doppio clic.*\)\*$", re.M)


def removed(notebook: Notebook, cells: list[Submitted]) -> list[Submitted]:
    unchecked = dict(notebook.exercises)
    found: list[Submitted] = []
    for cell in cells:
        if apart := APART.match(cell.text):
            found += _illustration(notebook, cell, cell.text[apart.end() :])
        elif OURS.search(cell.text):
            if (rest := OURS.sub("", cell.text)).strip():
                is_check = not notebook.checks.keys().isdisjoint(cell.hints)
                found.append(replace(cell, text=rest, hints=["", ""] if is_check else cell.hints))
            for name in CHECK.findall(cell.text):
                found += map(_as_given, unchecked.pop(name).checks if name in unchecked else [])
        else:
            found.append(replace(cell, text=PLACEHOLDER.sub(r"\1", cell.text)))
    return found


def _illustration(notebook: Notebook, cell: Submitted, text: str) -> Iterator[Submitted]:
    """Nothing written in one could reach an answer."""
    for given in notebook.cells:
        is_it = given.released["id"] in cell.hints or squeezed(given.blank) == squeezed(text)
        if ILLUSTRATION in given.tags and is_it:
            yield _as_given(given)


def _as_given(cell: Cell) -> Submitted:
    return Submitted("code", cell.blank, [cell.released["id"], grade_id(cell.released)])
