"""Works out what each submitted cell is, whatever was done to the notebook.

A given cell that comes back unchanged is recognised by its text. Ids are only a hint of where
a changed cell came from: no point and no check depends on them.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from ..lesson import Cell, Lesson, grade_id, source
from .names import names
from .reading import Submitted


class Role(Enum):
    GIVEN = auto()
    ANSWER = auto()
    SPARE = auto()


@dataclass
class Match:
    cell: Submitted
    role: Role
    # The grade_id of the cell that this one is or was, if it had one.
    origin: str
    is_code: bool
    answers: list[str]


def match(lesson: Lesson, cells: list[Submitted]) -> Iterator[Match]:
    required = _required_names(lesson)
    asks = {
        id(cell): grade_id(answer)
        for question, answer in zip(lesson.released, lesson.released[1:], strict=False)
        if answer["cell_type"] != "code" and grade_id(answer) in lesson.exercises
        for cell in (question, answer)
    }
    question = None
    for cell, given in zip(cells, _origins(lesson, cells), strict=True):
        origin, text = grade_id(given) if given else "", _squeezed(cell.text)
        original = _squeezed(source(given)) if given else ""
        exercise = lesson.exercises.get(origin)
        is_code = exercise.is_code if exercise else cell.kind == "code"
        # What is written under a question answers it, up to the next given cell.
        question = asks.get(id(given)) if given else question
        if text in ("", original):
            answers, role = [], Role.GIVEN
        elif is_code:
            defined = [name for name in required if required[name] & names(cell.text)[0]]
            answers, role = list(dict.fromkeys([origin] * bool(exercise) + defined)), Role.SPARE
        elif given and not exercise and not text.startswith(original):
            answers, role = [], Role.GIVEN
        else:
            answers, role = [origin] if exercise else [question] if question else [], Role.SPARE
        yield Match(cell, Role.ANSWER if answers else role, origin, is_code, answers)


def _origins(lesson: Lesson, cells: list[Submitted]) -> Iterator[Cell | None]:
    by_hint = {hint: cell for cell in lesson.released for hint in (cell.get("id"), grade_id(cell))}
    by_text: dict[str, list[Cell]] = {}
    for cell in lesson.released:
        by_text.setdefault(_squeezed(source(cell)), []).append(cell)
    seen: set[int] = set()
    for submitted in cells:
        origin = next((by_hint[h] for h in submitted.hints if h and h in by_hint), None)
        same = by_text.get(_squeezed(submitted.text))
        if same and origin not in same:
            # Equal texts, such as two empty answers, are told apart by their order.
            origin = next((cell for cell in same if id(cell) not in seen), same[0])
        seen.add(id(origin))
        yield origin


def _required_names(lesson: Lesson) -> dict[str, set[str]]:
    """By exercise, the names that its answer defines and its checks use."""
    return {
        name: {used for check in exercise.checks for used in names(check.source)[1]}
        & names(exercise.answer)[0] - lesson.imported_names
        for name, exercise in lesson.exercises.items()
        if exercise.checks
    }


def _squeezed(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).strip().splitlines()
    return "\n".join(line.rstrip() for line in lines)
