"""nbgrader's gradebook: opening it, and keeping its students and lessons in step."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nbformat import from_dict
from nbgrader import api, utils
from sqlalchemy import delete, select, update
from sqlalchemy.exc import DatabaseError

from .. import UserError
from ..course.folder import Course
from ..course.lesson import Lesson, Notebook, grade_id
from . import records


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    try:
        with api.Gradebook(course.layout.db_url, course.layout.course_id) as book:
            book.db().expire_on_commit = False
            records.TABLE.create(book.engine, checkfirst=True)
            yield book
    except DatabaseError as error:
        where = course.layout.db_url
        raise UserError(f"Non riesco a usare il registro {where}: {error.orig}") from error


def find(book: api.Gradebook, lesson: str, student: str) -> api.SubmittedAssignment | None:
    try:
        return book.find_submission(lesson, student)
    except api.MissingEntry:
        return None


def full_name(student: api.Student) -> str:
    return " ".join(filter(None, (student.first_name, student.last_name))) or student.id


def record_student(book: api.Gradebook, student: str, name: str, **details: str | None) -> None:
    # The Formgrader writes names into its pages without escaping them, as «last, first».
    safe = str.maketrans('<>"', "‹›”")
    first, _, last = name.translate(safe).partition(" ")
    names = (
        {"first_name": first, "last_name": last} if last else {"first_name": "", "last_name": first}
    )
    given = {key: value.translate(safe) for key, value in details.items() if value}
    book.db.merge(api.Student(id=student, **names, **given))


def reassign(book: api.Gradebook, lesson: str, old: str, new: str) -> None:
    """Hands a submission, marks included, to the identity that the worksheet has revealed."""
    if (submission := find(book, lesson, old)) and not find(book, lesson, new):
        submission.student = book.find_student(new)
        ours = records.TABLE.c
        book.db.execute(delete(records.TABLE).where(ours.lesson == lesson, ours.student == new))
        moved = update(records.TABLE).where(ours.lesson == lesson, ours.student == old)
        book.db.execute(moved.values(student=new))
    if not book.student_submissions(old):
        book.db.execute(delete(api.Student).where(api.Student.id == old))


def record_lesson(book: api.Gradebook, lesson: Lesson) -> None:
    """Unlike nbgrader's SaveCells, this can add and remove cells and notebooks once marks exist."""
    assignment = book.update_or_create_assignment(lesson.name)
    for notebook in lesson.notebooks:
        kernel = json.dumps(notebook.metadata.get("kernelspec", {}))
        stored = book.update_or_create_notebook(notebook.name, lesson.name, kernelspec=kernel)
        _record_cells(book, lesson, stored, _rows(notebook))
        for submission in assignment.submissions:
            if not any(each.notebook is stored for each in submission.notebooks):
                submitted = api.SubmittedNotebook(notebook=stored, assignment=submission)
                book.db.add(submitted)
                for cell in stored._base_cells:
                    _add_rows(book, cell, submitted)
    book.db.expire(assignment, ["notebooks"])
    for stored in assignment.notebooks:
        if stored.name not in {notebook.name for notebook in lesson.notebooks}:
            _record_cells(book, lesson, stored, {})
            for row in [*stored.submissions, stored]:
                book.db.delete(row)
    book.db.commit()
    book.db.expire_all()


def _rows(notebook: Notebook) -> dict[tuple[type, str], dict[str, Any]]:
    wanted: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in filter(lambda cell: cell.name, notebook.cells):
        # As nbgrader keeps it: the answer as students get it, and a check with its hidden tests.
        raw = from_dict(cell.released | {"source": cell.blank if cell.is_answer else cell.full})
        name, kind = grade_id(raw), {"cell_type": raw.cell_type}
        wanted[api.SourceCell, name] = kind | {
            "source": raw.source,
            "locked": utils.is_locked(raw),
            "checksum": utils.compute_checksum(raw),
        }
        if cell.points is not None:
            graded = api.TaskCell if cell.is_task else api.GradeCell
            wanted[graded, name] = kind | {"max_score": cell.points}
        if cell.is_answer:
            wanted[api.SolutionCell, name] = {}
    return wanted


def _record_cells(
    book: api.Gradebook, lesson: Lesson, notebook: api.Notebook, wanted: dict[tuple[type, str], Any]
) -> None:
    for stored in [*notebook._base_cells, *notebook.source_cells]:
        if (type(stored), stored.name) not in wanted:
            _remove(book, lesson, stored)
        for attribute, value in wanted.pop((type(stored), stored.name), {}).items():
            setattr(stored, attribute, value)
    for (cell_class, name), values in wanted.items():
        book.db.add(added := cell_class(name=name, notebook=notebook, **values))
        book.db.flush()
        for submitted in notebook.submissions:
            _add_rows(book, added, submitted)
    book.db.flush()
    book.db.expire(notebook, ["_base_cells", "source_cells"])


def _add_rows(book: api.Gradebook, cell: Any, submitted: api.SubmittedNotebook) -> None:
    if isinstance(cell, api.GradeCell | api.TaskCell):
        book.db.add(api.Grade(cell_id=cell.id, notebook=submitted))
    if isinstance(cell, api.SolutionCell | api.TaskCell):
        book.db.add(api.Comment(cell_id=cell.id, notebook=submitted))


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
