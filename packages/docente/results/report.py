"""The class report: what to explain again, and whom to look at."""

import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from ..course.folder import Course
from ..course.lesson import Exercise
from ..io import files
from ..io.italian import number
from . import copies, feedback
from .pages import templates
from .register import Standing

BARS = 10


@dataclass
class Topic:
    title: str
    share: float
    mistakes: list[tuple[str, list[Standing]]]
    # The causes are lines of a marking scheme.
    by_hand: bool
    counted: int


def publish(course: Course, standings: list[Standing]) -> Path:
    """Writes every student's feedback, and the report that shows the same pages."""
    return write(course, standings, feedback.write_all(course, standings))


def write(course: Course, standings: list[Standing], bodies: dict[str, Markup]) -> Path:
    """The students' pages are inside it: JupyterLab's viewer cannot follow a link to a file."""
    lesson = standings[0].lesson
    target = course.root / "rapporti" / f"{lesson.name}.html"
    graded = [each for each in standings if each.is_graded]
    final = all(each.score.final is not None for each in graded)
    maximum = lesson.points if final else lesson.automatic_points
    points = [each.score.total if final else each.score.automatic for each in graded]
    topics = filter(None, (_topic(each, graded) for each in lesson.exercises.values()))
    page = templates.get_template("report.html").render(
        lesson=lesson,
        standings=standings,
        graded=graded,
        final=final,
        maximum=maximum,
        median=statistics.median(points or [0]),
        histogram=_histogram(points, maximum),
        passing=Counter(
            name
            for each in graded
            for name in lesson.checks
            if each.result and each.result.passed(name)
        ),
        topics=sorted(topics, key=lambda topic: topic.share),
        copies=copies.find(standings),
        bodies=bodies,
        anchors={student: f"s{position}" for position, student in enumerate(bodies)},
    )
    files.write(target, page)
    return target


def _histogram(points: list[float], maximum: float) -> list[tuple[str, int]]:
    width = max(1, round(maximum / BARS))
    lows = [low for low in range(0, int(maximum) + 1, width) if low < maximum]
    counts = Counter(min(int(each // width), len(lows) - 1) for each in points)
    ends = [f"meno di {low}" for low in lows[1:]] + [number(maximum)]
    return [
        (f"da {low} a {end}", counts[i])
        for i, (low, end) in enumerate(zip(lows, ends, strict=False))
    ]


def _topic(exercise: Exercise, graded: list[Standing]) -> Topic | None:
    mistakes: dict[str, list[Standing]] = {}
    earned = []
    for each in graded:
        if (points := each.score.of_cells(exercise.graded_cells)) is not None:
            earned.append(points)
            for cause in _mistakes(exercise, each) if points < exercise.points else []:
                mistakes.setdefault(cause, []).append(each)
    if not (earned and exercise.points):
        return None
    # Until marking starts, the only points known are the zeros of those who did not answer.
    is_marked = (
        any(each.case.marks.cells[exercise.name].by_hand is not None for each in graded)
        if exercise.by_hand
        else True
    )
    if not is_marked and len(earned) < len(graded):
        return None
    commonest = sorted(mistakes.items(), key=lambda item: -len(item[1]))
    share = statistics.fmean(earned) / exercise.points
    return Topic(
        graded[0].lesson.title_of(exercise), share, commonest, exercise.by_hand, len(earned)
    )


def _mistakes(exercise: Exercise, standing: Standing) -> list[str]:
    result = standing.result
    assert result
    if exercise.cell.is_answer and exercise.name not in result.answers:
        return ["esercizio non svolto"]
    if exercise.by_hand:
        items = standing.marking(exercise.name).get("items", [])
        return [f"{'manca: ' * (i['points'] > 0)}{i['text']}" for i in items if not i["good"]]
    failures = filter(None, (result.failure(check.name) for check in exercise.checks))
    # Later checks usually fail as a consequence of the first mistake.
    slip = result.slips.get(exercise.name, {}).get("slip", "errore non riconosciuto")
    return [next((each.causa for each in failures if each.causa), slip)]
