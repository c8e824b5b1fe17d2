"""nbgrader's converters give up on a renamed or damaged file before any of their hooks can run,
so their `start` is replaced. Courses that do not call `plugins.install` keep nbgrader's own."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader import converters

from .. import UserError
from ..course.folder import Course
from ..course.settings import CONFIG

SECTION = "DocentePlugins"
INSTALLS = re.compile(rb"^\s*plugins\.install\(", re.M)
Run = Callable[[Course, str | None, Any], None]


def take_over() -> None:
    _replace(converters.Autograde, _autograde)
    _replace(converters.GenerateFeedback, _generate_feedback)
    _replace(converters.GenerateAssignment, _generate)
    # nbgrader's own would leave the hidden tests in solutions/.
    _replace(converters.GenerateSolution, _generate)


def _replace(converter: Any, run: Run) -> None:
    original = converter.start

    def start(self: Any) -> None:
        wanted = self.coursedir.assignment_id
        try:
            if not (course := _course(self)):
                return original(self)
            run(course, None if wanted in ("", "*") else wanted, self)
        except UserError as error:
            self.log.error("%s", error)
            raise converters.NbGraderException(str(error)) from None

    converter.start = start


def _course(converter: Any) -> Course | None:
    if converter.config.get(SECTION):
        return Course(converter.config, converter.coursedir)
    # nbgrader carries on with its defaults when the configuration has an error. We say which.
    path = Path(converter.coursedir.root, CONFIG)
    return (
        Course.open(path.parent) if path.is_file() and INSTALLS.search(path.read_bytes()) else None
    )


def _autograde(course: Course, lesson: str | None, converter: Any) -> None:
    from ..commands import grade

    wanted = converter.coursedir.student_id
    standings = grade.run(course, lesson, converter.force, wanted)
    for each in standings:
        if each.owner == wanted and not each.is_graded:
            raise UserError(f"{each.name}: {each.status}. {each.notes}")
        if each.needs_attention and each.case.handed_in and course.selects(each.owner, wanted):
            converter.log.warning("%s: %s. %s", each.name, each.state, each.notes)


def _generate_feedback(course: Course, lesson: str | None, converter: Any) -> None:
    from ..results import feedback, gradebook
    from ..results.register import registers

    wanted, stale = converter.coursedir.student_id, []
    with gradebook.opened(course) as book:
        for register in registers(course, book, course.lesson_names(lesson)):
            chosen = [each for each in register.standings() if course.selects(each.owner, wanted)]
            feedback.write_all(course, chosen)
            stale += [each.name for each in chosen if each.case.handed_in and not each.result]
    if stale:
        raise UserError(
            f"La consegna o i controlli sono cambiati, e il feedback di {', '.join(stale)} non è "
            "stato scritto: ripeti prima Autograde."
        )


def _generate(course: Course, lesson: str | None, converter: Any) -> None:
    from ..commands import generate

    for notice in generate.run(course, [lesson] if lesson else []):
        converter.log.warning("%s", notice)
