"""Marks as CSV: a row for each student and lesson, and the term's row for each student."""

import math
from collections.abc import Iterator
from pathlib import Path

from ..course.folder import Course
from ..io import tables
from ..io.italian import number
from ..io.tables import as_text
from .register import Standing
from .score import MISSING

THIRTIETHS = 30
UNKNOWN_IDENTITY = "importata senza email né matricola"


def write_marks(output: Path, standings: list[Standing]) -> None:
    """With a column for each exercise, as Italian Excel wants."""
    lessons = dict.fromkeys(each.lesson for each in standings)
    exercises = list(
        dict.fromkeys(n for each in lessons for n, e in each.exercises.items() if e.graded_cells)
    )

    def points(each: Standing, name: str) -> str:
        exercise = each.lesson.exercises.get(name)
        return number(each.score.of_cells(exercise.graded_cells)) if exercise else ""

    header = [
        "studente",
        "nome",
        "email",
        "matricola",
        "lezione",
        "voto",
        "massimo",
        "stato",
        "note",
    ]
    rows = [
        [
            *map(as_text, (each.student, each.name, each.email, each.number, each.lesson.name)),
            *(
                number(each.score.final),
                number(each.score.maximum),
                each.status,
                as_text(each.notes),
            ),
            *(points(each, name) for name in exercises),
        ]
        for each in standings
    ]
    tables.write(output, [header + list(map(as_text, exercises)), *rows], ";")


def term(course: Course, standings: list[Standing]) -> Iterator[list[str]]:
    """The header, then a row for each student."""
    held = {each.lesson.name: each.lesson for each in standings if each.case.handed_in}
    lessons = list(held)
    weights = {name: float(not lesson.is_exam) for name, lesson in held.items()}
    weights |= {course.lesson_names(str(name))[0]: w for name, w in course.rules.pesi.items()}
    by_student: dict[str, dict[str, Standing]] = {}
    for each in standings:
        by_student.setdefault(each.student, {})[each.lesson.name] = each
    # Work that is tied to nobody may be that of any student who seems to be absent.
    untied = {each.lesson.name for each in standings if _is_untied(each) and len(lessons) > 1}
    yield ["studente", "nome", "matricola", *map(as_text, lessons), "voto", "stato"]
    for student, own in sorted(by_student.items()):
        marks, waiting = dict.fromkeys(lessons, 0.0), {}
        for name in lessons:
            found = own.get(name)
            if found and found.score.share is not None:
                marks[name] = THIRTIETHS * found.score.share
            elif found and found.score.obstacle != MISSING:
                waiting[name] = found.score.obstacle
            elif not found and name in untied:
                waiting[name] = UNKNOWN_IDENTITY
            if found and name in untied and _is_untied(found):
                waiting[name] = UNKNOWN_IDENTITY
        causes = [f"{name} ({why})" for name, why in waiting.items() if weights[name]]
        person = next(iter(own.values()))
        yield [
            *map(as_text, (student, person.name, person.number)),
            *("" if name in waiting else number(marks[name]) for name in lessons),
            "" if causes else number(_mean(course, marks, weights)),
            f"provvisorio: {', '.join(causes)}" if causes else "definitivo",
        ]


def _is_untied(standing: Standing) -> bool:
    person = standing.case.participant
    return bool(person.name) and standing.case.handed_in and not person.is_known_elsewhere


def _mean(course: Course, marks: dict[str, float], weights: dict[str, float]) -> float:
    ranked = sorted(filter(weights.get, marks), key=lambda name: (-marks[name], -weights[name]))
    counted = ranked[: course.rules.migliori]
    total = sum(weights[name] for name in counted) or 1
    # Rounded first, so that a mean of 24 computed as 23.999… is not taken down.
    mean = round(sum(marks[name] * weights[name] for name in counted) / total, 6)
    whole = {
        "vicino": math.floor(mean + 0.5),
        "eccesso": math.ceil(mean),
        "difetto": math.floor(mean),
    }
    return whole.get(course.rules.arrotonda, mean)
