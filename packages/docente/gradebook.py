"""Writing to nbgrader's gradebook. Hand-given marks and comments are never touched."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from nbformat import from_dict
from nbgrader import api, utils
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import delete, select
from sqlalchemy.exc import DatabaseError

from . import UserError
from .course import Course
from .grading.result import Result
from .lesson import Lesson, grade_id, source


@dataclass
class Marks:
    """One submission as the gradebook has it, by cell name."""

    points: dict[str, float] = field(default_factory=dict)
    to_mark: set[str] = field(default_factory=set)
    by_hand: set[str] = field(default_factory=set)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0
    flagged: bool = False
    due: datetime | None = None
    handed_in_at: datetime | None = None

    def of_cells(self, names: Iterable[str]) -> float:
        return sum(self.points.get(name, 0) for name in names)

    @property
    def total(self) -> float:
        return max(0, sum(self.points.values()) - self.penalty)

    @classmethod
    def of(cls, notebook: api.SubmittedNotebook) -> "Marks":
        names = {cell.id: cell.name for cell in notebook.notebook._base_cells}
        grades = {names[grade.cell_id]: grade for grade in notebook.grades}
        return cls(
            {name: _points(grade) for name, grade in grades.items()},
            {name for name, grade in grades.items() if _is_open(grade)},
            {name for name, grade in grades.items() if grade.manual_score is not None},
            {names[c.cell_id]: c.manual_comment for c in notebook.comments if c.manual_comment},
            notebook.late_submission_penalty or 0,
            bool(notebook.flagged),
            notebook.assignment.duedate,
            notebook.assignment.timestamp,
        )


def _points(grade: api.Grade) -> float:
    given = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0 if given is None else given + (grade.extra_credit or 0)


def _is_open(grade: api.Grade) -> bool:
    return grade.needs_manual_grade or (grade.auto_score is None and grade.manual_score is None)


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    course_id = course.config.CourseDirectory.get("course_id", "default_course")
    try:
        with api.Gradebook(course.db_url, course_id) as book:
            book.db().expire_on_commit = False
            yield book
    except DatabaseError as error:
        raise UserError(f"Non riesco a usare il registro {course.db_url}: {error.orig}") from error


def find(book: api.Gradebook, lesson: str, student: str) -> api.SubmittedNotebook | None:
    try:
        return book.find_submission_notebook(lesson, lesson, student)
    except api.MissingEntry:
        return None


def record_student(book: api.Gradebook, student: str, name: str, email: str) -> None:
    # The Formgrader writes names into its pages without escaping them.
    safe = str.maketrans('<>"', "‹›”")
    book.db.merge(
        api.Student(id=student, last_name=name.translate(safe), email=email.translate(safe) or None)
    )


def reassign(book: api.Gradebook, lesson: str, old: str, new: str) -> None:
    """Hands a submission, marks included, to the identity that an e-mail address has revealed."""
    if (notebook := find(book, lesson, old)) and not find(book, lesson, new):
        notebook.assignment.student = book.find_student(new)
    if not book.student_submissions(old):
        book.db.execute(delete(api.Student).where(api.Student.id == old))


def _rows(lesson: Lesson) -> dict[tuple[type, str], dict[str, object]]:
    wanted: dict[tuple[type, str], dict[str, object]] = {}
    for raw in filter(grade_id, lesson.cells):
        cell, name = from_dict(raw | {"source": source(raw)}), grade_id(raw)
        kind = {"cell_type": cell.cell_type}
        wanted[api.SourceCell, name] = kind | {
            "source": cell.source,
            "locked": utils.is_locked(cell),
            "checksum": utils.compute_checksum(cell),
        }
        if name in lesson.graded_cells:
            graded = api.TaskCell if utils.is_task(cell) else api.GradeCell
            wanted[graded, name] = kind | {"max_score": lesson.graded_cells[name]}
        if utils.is_solution(cell):
            wanted[api.SolutionCell, name] = {}
    return wanted


def has_lesson(book: api.Gradebook, lesson: Lesson) -> bool:
    """Whether the gradebook holds the lesson's graded cells as they are now."""
    try:
        stored = book.find_notebook(lesson.name, lesson.name).source_cells
    except api.MissingEntry:
        return False
    wanted = {
        name: row["checksum"] for (_, name), row in _rows(lesson).items() if "checksum" in row
    }
    return {cell.name: cell.checksum for cell in stored} == wanted


def record_lesson(book: api.Gradebook, lesson: Lesson) -> None:
    """Unlike nbgrader's SaveCells, this can add and remove cells once marks exist."""
    book.update_or_create_assignment(lesson.name)
    kernel = json.dumps(lesson.metadata.get("kernelspec", {}))
    notebook = book.update_or_create_notebook(lesson.name, lesson.name, kernelspec=kernel)
    wanted = _rows(lesson)
    for stored in [*notebook._base_cells, *notebook.source_cells]:
        if (type(stored), stored.name) not in wanted:
            _remove(book, lesson, stored)
        for attribute, value in wanted.pop((type(stored), stored.name), {}).items():
            setattr(stored, attribute, value)
    for (cell_class, name), values in wanted.items():
        book.db.add(added := cell_class(name=name, notebook=notebook, **values))
        book.db.flush()
        for submitted in notebook.submissions:
            if cell_class in (api.GradeCell, api.TaskCell):
                book.db.add(api.Grade(cell_id=added.id, notebook=submitted))
            if cell_class in (api.SolutionCell, api.TaskCell):
                book.db.add(api.Comment(cell_id=added.id, notebook=submitted))
    book.db.commit()
    book.db.expire_all()
    # Held for the session, so that each submission does not load the cells again.
    book.db.info[lesson.name] = notebook


def _remove(book: api.Gradebook, lesson: Lesson, cell: api.BaseCell) -> None:
    rows = [
        row
        for table in (api.Grade, api.Comment)
        for row in book.db.scalars(select(table).where(table.cell_id == cell.id))
    ]
    for row in rows:
        if getattr(row, "manual_score", None) is not None or getattr(row, "manual_comment", None):
            raise UserError(
                f"In {lesson.name} manca la cella «{cell.name}», che ha voti o commenti dati a "
                "mano. Rimetti quell'ID, oppure cancellali prima nel Formgrader."
            )
    for row in [*rows, cell]:
        book.db.delete(row)


def record_result(
    book: api.Gradebook,
    course: Course,
    lesson: Lesson,
    student: str,
    result: Result,
    previous: Result | None,
) -> Marks:
    """Stores the automatic points in one transaction. Unreadable work gets none, not zeros."""
    notebook = find(book, lesson.name, student)
    if notebook is None:
        if result.unreadable:
            return Marks()
        book.update_or_create_student(student)
        with book.db.no_autoflush:
            notebook, previous = book.add_submission(lesson.name, student).notebooks[0], None
    names = {cell.id: cell.name for cell in notebook.notebook._base_cells}
    grades = {names[grade.cell_id]: grade for grade in notebook.grades}
    for exercise in lesson.exercises.values():
        answer = result.answers.get(exercise.name)
        changed = previous is not None and previous.answers.get(exercise.name) != answer
        for name, points in exercise.graded_cells.items():
            grade = grades[name]
            if result.unreadable or (name == exercise.name and answer is not None):
                grade.auto_score = None
            else:
                grade.auto_score = points * result.passed(name)
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif changed:
                # The hand-given mark stays, but it was given to another answer.
                grade.needs_manual_grade = True
    is_new = previous is None or previous.answers != result.answers or not previous.doubtful
    if result.doubtful and is_new:
        notebook.flagged = True
    elif previous and previous.doubtful and not result.doubtful:
        notebook.flagged = False
    book.db.commit()
    _record_lateness(book, course, lesson.name, student, notebook)
    return Marks.of(notebook)


def _record_lateness(
    book: api.Gradebook, course: Course, lesson: str, student: str, notebook: api.SubmittedNotebook
) -> None:
    stamp = course.folder("submitted", student, lesson, "timestamp.txt")
    if not stamp.is_file():
        return
    try:
        notebook.assignment.timestamp = utils.parse_utc(stamp.read_text().strip())
    except (ValueError, OverflowError):
        return
    book.db.commit()
    if notebook.assignment.duedate:
        where = {"notebook": lesson, "assignment": lesson, "student": student}
        resources = {"nbgrader": where | {"db_url": course.db_url}}
        AssignLatePenalties(config=course.config).preprocess(from_dict({"cells": []}), resources)
        book.db.refresh(notebook)
