"""`nbgrader export`"""

import sys
from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from .. import UserError
from ..course.folder import Course
from ..io import tables
from ..results import gradebook as our_gradebook
from ..results.register import registers

COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email raw_score "
    "late_submission_penalty score max_score status"
)


class Export(ExportPlugin):
    """nbgrader's columns and a status. Cells are quoted, and a provisional score is blank."""

    def export(self, gradebook: Any) -> None:
        course = Course(self.config, self.parent.coursedir)
        people = {student.id: student for student in gradebook.students}
        try:
            with our_gradebook.opened(course) as book:
                found = registers(course, book, course.lesson_names(*map(str, self.assignment)))
                standings = [each for register in found for each in register.standings()]
        except UserError as error:
            sys.exit(f"Errore: {error}")
        rows = [COLUMNS.split()]
        for each in standings:
            if self.student and each.student not in map(str, self.student):
                continue
            score, marks = each.score, each.case.marks
            names = [
                getattr(people.get(each.student), part, "") for part in ("last_name", "first_name")
            ]
            penalty = 0 if score.set_by else score.penalty
            raw = None if score.final is None else score.final + penalty
            cells = [
                each.lesson.name,
                marks.due,
                marks.handed_in_at,
                each.student,
                *names,
                each.email,
            ]
            points = [
                None if n is None else float(n) for n in (raw, penalty, score.final, score.maximum)
            ]
            rows.append(
                [
                    "" if c is None else tables.as_text(str(c))
                    for c in [*cells, *points, each.status]
                ]
            )
        tables.write(Path(self.to or "grades.csv"), rows, ",", bom=False)
