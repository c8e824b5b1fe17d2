"""Marks as CSV, for `docente voti` and for `nbgrader export`."""

from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from . import UserError, feedback, marks, report, tables
from .course import Course
from .marks import Standing
from .moodle import returning
from .moodle.worksheet import Worksheet
from .tables import as_text
from .terminal import number


def export(
    course: Course, lessons: list[str], output: Path, sheet_path: Path | None, automatic_only: bool
) -> None:
    sheet = Worksheet.read(sheet_path) if sheet_path else None
    if sheet:
        lessons = [returning.lesson_of(course, sheet, lessons)]
    standings = marks.collect(course, lessons)
    if not standings:
        raise UserError("Non ci sono consegne di cui scrivere i voti.")
    feedback.refresh(course, standings)
    reports = report.write_all(course, standings)
    _list_blanks(standings, automatic_only)
    if sheet:
        returning.fill(course, sheet, standings, output, automatic_only)
    else:
        _write_marks(output, standings, automatic_only)
        print(f"Voti: {output}")
    print("Rapporto sulla classe:", *reports)


def _write_marks(output: Path, standings: list[Standing], automatic_only: bool) -> None:
    """A row for each student and lesson, a column for each exercise, as Italian Excel wants."""
    exercises = list(dict.fromkeys(name for each in standings for name in each.lesson.exercises))

    def points(each: Standing, name: str) -> str:
        exercise = each.lesson.exercises.get(name)
        if not exercise or not each.is_graded or each.marks.to_mark & set(exercise.graded_cells):
            return ""
        return number(each.marks.of_cells(exercise.graded_cells))

    header = ["studente", "nome", "email", "lezione", "voto", "massimo", "stato", "note"]
    rows = [
        [
            *map(as_text, (each.student, each.name, each.email, each.lesson.name)),
            number(each.mark(automatic_only)),
            number(each.lesson.points),
            each.status(automatic_only),
            each.notes,
            *(points(each, name) for name in exercises),
        ]
        for each in standings
    ]
    tables.write(output, [header + exercises, *rows], ";")


def _list_blanks(standings: list[Standing], automatic_only: bool) -> None:
    blanks = [each for each in standings if each.mark(automatic_only) is None]
    print(f"Voti definitivi: {len(standings) - len(blanks)}. In bianco: {len(blanks)}.")
    for each in blanks:
        print(f"- {each.name} ({each.student}), {each.lesson.name}: {each.status(automatic_only)}")


class Export(ExportPlugin):
    """nbgrader's columns and a status. Cells are quoted, and a provisional score is blank."""

    COLUMNS = (
        "assignment duedate timestamp student_id last_name first_name email raw_score "
        "late_submission_penalty score max_score status"
    )

    def export(self, gradebook: Any) -> None:
        course = Course(Path(self.config.CourseDirectory.root), self.config)
        people = {student.id: student for student in gradebook.students}
        rows = [self.COLUMNS.split()]
        for each in marks.collect(course, course.lesson_names(*map(str, self.assignment))):
            if self.student and each.student not in map(str, self.student):
                continue
            name, final = each.lesson.name, each.mark()
            person = [
                getattr(people.get(each.student), part, "") for part in ("last_name", "first_name")
            ]
            cells = [
                *(name, each.marks.due, each.marks.handed_in_at, each.student, *person, each.email),
                None if final is None else float(sum(each.marks.points.values())),
                *(each.marks.penalty, final, each.lesson.points, each.status()),
            ]
            rows.append(["" if cell is None else as_text(str(cell)) for cell in cells])
        tables.write(Path(self.to or "grades.csv"), rows, ",", bom=False)
