"""The class report: what to explain again, and whom to look at."""

import os
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import numpy as np

from . import feedback, files
from .course import Course
from .lesson import Exercise
from .marks import Standing
from .pages import templates
from .terminal import number


@dataclass
class Topic:
    title: str
    share: float
    mistakes: list[tuple[str, list[Standing]]]


def write_all(course: Course, standings: list[Standing]) -> list[Path]:
    by_lesson = groupby(standings, key=lambda each: each.lesson.name)
    return [_write(course, list(group)) for _, group in by_lesson]


def _write(course: Course, standings: list[Standing]) -> Path:
    lesson = standings[0].lesson
    target = course.root / "rapporti" / f"{lesson.name}.html"
    graded = [each for each in standings if each.is_graded]
    final = all(each.mark() is not None for each in graded)
    maximum = lesson.points if final else lesson.automatic_points
    points = [each.marks.total if final else each.automatic_points for each in graded]
    edges = np.append(np.arange(0, maximum, 3), maximum)
    counts = np.histogram(np.minimum(points, maximum), edges)[0]
    exercises = [exercise for exercise in lesson.exercises.values() if exercise.checks and graded]

    def link(student: str) -> str:
        page = feedback.path(course, lesson.name, student)
        return quote(Path(os.path.relpath(page, target.parent)).as_posix())

    page = templates.get_template("report.html").render(
        lesson=lesson,
        standings=standings,
        graded=graded,
        final=final,
        maximum=maximum,
        median=np.median(points or [0]),
        histogram=[
            (f"da {number(low)} a {'meno di ' * bool(high < maximum)}{number(high)}", count)
            for low, high, count in zip(edges, edges[1:], counts, strict=False)
        ],
        rates={
            check.name: np.mean([each.result.passed(check.name) for each in graded if each.result])
            for exercise in exercises
            for check in exercise.checks
        },
        topics=sorted((_topic(each, graded) for each in exercises), key=lambda t: t.share),
        links={each.student: link(each.student) for each in standings},
    )
    files.write(target, page)
    return target


def _topic(exercise: Exercise, graded: list[Standing]) -> Topic:
    mistakes: dict[str, list[Standing]] = {}
    for each in graded:
        assert each.result
        failures = [f for check in exercise.checks if (f := each.result.failure(check.name))]
        if failures:
            tried = exercise.name in each.result.answers
            unnamed = "errore non riconosciuto" if tried else "esercizio non svolto"
            # Later checks usually fail as a consequence of the first mistake.
            cause = next((failure.causa for failure in failures if failure.causa), unnamed)
            mistakes.setdefault(cause, []).append(each)
    earned = np.mean([each.marks.of_cells(exercise.graded_cells) for each in graded])
    commonest = sorted(mistakes.items(), key=lambda item: -len(item[1]))
    return Topic(exercise.title, earned / (sum(exercise.graded_cells.values()) or 1), commonest)
