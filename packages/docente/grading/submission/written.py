"""Finds what answers a question marked by hand, wherever the student wrote it."""

import re
from dataclasses import replace
from itertools import dropwhile

from ...course.lesson import Cell, Notebook
from .matching import Match
from .reading import Submitted

REMARK = re.compile(r"^\s*(?:#|\"\"\"|''')", re.M)


def collect(
    notebook: Notebook, matches: list[Match]
) -> tuple[dict[str, list[Submitted]], list[Submitted]]:
    """By exercise, what stands in its place; then the notes that stand anywhere else."""
    place: dict[Cell, str] = {}
    for question, cell in zip([None, *notebook.cells], notebook.cells, strict=False):
        if cell.is_task or (cell.is_answer and cell.points is not None):
            place[cell] = cell.name
            if question and not (question.is_code or question.is_answer or cell.is_task):
                place.setdefault(question, cell.name)
    answers: dict[str, list[Submitted]] = {}
    notes, current = [], ""
    # Above the first given cell stand a header or a name, not answers.
    for each in list(dropwhile(lambda each: not each.origin, matches)) or matches:
        # What is written under a question answers it, up to the next given cell.
        current = place.get(each.origin, "") if each.origin else current
        if current and current in each.answers:
            answers.setdefault(current, []).append(each.cell)
        elif each.is_own and not each.answers and (added := _added(each)).text.strip():
            if current:
                answers.setdefault(current, []).append(added)
            elif not each.is_code or REMARK.search(added.text):
                notes.append(added)
    return answers, notes


def _added(each: Match) -> Submitted:
    """The cell without the lines that it came with."""
    given = {line.strip() for line in each.origin.blank.splitlines()} if each.origin else set()
    lines = [line for line in each.cell.text.splitlines() if line.strip() not in given - {""}]
    return replace(each.cell, text="\n".join(lines).strip("\n"))
