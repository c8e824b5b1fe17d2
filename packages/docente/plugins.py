"""Puts this engine behind nbgrader's own commands and the Formgrader's buttons."""

import os
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

from traitlets.config import Config

from . import UserError
from .course import Course

RELEASE_STEPS = [
    f"nbgrader.preprocessors.{name}"
    for name in (
        "LockCells",
        "ClearSolutions",
        "ClearOutput",
        "ClearHiddenTests",
        "ClearMarkScheme",
        "ComputeChecksums",
        "CheckCellMetadata",
    )
]


def install(c: Config) -> None:
    """Called by nbgrader_config.py."""
    # nbgrader runs alembic by name, which fails in an environment that is not activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, path])
    c.ExportApp.plugin_class = "docente.export.Export"
    c.GenerateAssignment.preprocessors = ["docente.generate.RecordLesson", *RELEASE_STEPS]
    if converters := sys.modules.get("nbgrader.converters"):
        _take_over(converters.Autograde, _autograde)
        _take_over(converters.GenerateFeedback, _generate_feedback)
        _take_over(converters.GenerateSolution, _generate_solution)


def _take_over(converter: Any, run: Callable[[Course, list[str], Any], None]) -> None:
    """nbgrader gives up on a renamed or damaged file before any of its hooks can run, so the
    converter's `start` is replaced, for courses with a Correzione section only."""
    from nbgrader.converters import NbGraderException
    from nbgrader.converters.base import BaseConverter

    def start(self: Any) -> None:
        if not self.config.get("Correzione"):
            return BaseConverter.start(self)
        course = Course(Path(self.coursedir.root), self.config)
        wanted = self.coursedir.assignment_id
        try:
            run(course, course.lesson_names(None if wanted == "*" else wanted), self)
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    converter.start = start


def _autograde(course: Course, lessons: list[str], converter: Any) -> None:
    from .grading import batch

    batch.grade_class(course, lessons, converter.coursedir.student_id, converter.force)


def _generate_feedback(course: Course, lessons: list[str], converter: Any) -> None:
    from . import feedback, marks

    feedback.refresh(course, marks.collect(course, lessons, converter.coursedir.student_id))


def _generate_solution(course: Course, lessons: list[str], converter: Any) -> None:
    """nbgrader's own would leave the hidden tests in solutions/."""
    from .generate import generate

    generate(course, lessons)
