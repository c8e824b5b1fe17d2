"""The one writer of automatic marks. Marks and comments given by hand are never touched."""

from typing import Any

from nbformat import from_dict
from nbgrader import api, utils
from nbgrader.preprocessors import AssignLatePenalties

from ..course.lesson import squeezed
from ..course.master import SILENT
from ..grading.result import FILE, Graded, Result
from ..io import files
from . import gradebook
from .register import Register


def store(register: Register, owner: str, graded: Graded) -> None:
    """Stores the automatic points in one transaction. Unreadable work gets none, not zeros."""
    result, folder = graded.result, register.folder("autograded", owner)
    result.fingerprint = register.fingerprint(owner)
    for name, text in graded.notebooks.items():
        files.write(folder / f"{name}.ipynb", text)
    if owner not in register.submissions and not result.unreadable:
        # `update_or_create_student` would cost a commit of its own.
        register.book.db.merge(api.Student(id=owner))
        register.book.db.flush()
        with register.book.db.no_autoflush:
            register.submissions[owner] = register.book.add_submission(register.lesson.name, owner)
        register.record(owner).answers = {}
    if owner in register.submissions:
        _name(register, owner)
        _store_points(register, owner, result)
        store_lateness(register, owner)
    # Last, because this file says that the submission is done.
    result.save(folder)
    register.results[owner] = result


def _store_points(register: Register, owner: str, result: Result) -> None:
    record, grades = register.record(owner), register.rows(owner, "grades")
    before = _adopt(register, owner, result) if record.answers is None else record.answers
    record.answers = {name: result.answer_digest(name) for name in register.lesson.exercises}
    for exercise in register.lesson.exercises.values():
        for name in exercise.graded_cells:
            grade = grades[name]
            waits = result.unreadable or (name not in result.points and name in result.answers)
            grade.auto_score = None if waits else result.points.get(name, 0)
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif grade.needs_manual_grade:
                grade.needs_manual_grade = (
                    record.reopened.get(name) != record.answers[exercise.name]
                )
            elif before.get(exercise.name) != record.answers[exercise.name]:
                # The hand-given mark stays, but it was given to another answer.
                grade.needs_manual_grade, record.reopened[name] = (
                    True,
                    before.get(exercise.name, ""),
                )
    doubted = result.digest if result.doubts else ""
    if doubted != record.flagged_for:
        register.set_flag(owner, bool(doubted))
    record.flagged_for = doubted
    register.commit(owner)


def _adopt(register: Register, owner: str, result: Result) -> dict[str, str]:
    """Takes over marks stored without a record, as far as nothing says the work has changed.

    Returns the digests of the answers that still stand.
    """
    if _timestamp(register, owner) != register.submissions[owner].timestamp:
        return {}
    old = files.read_json(register.folder("autograded", owner) / FILE, {}).get("answers", {})
    grades = register.rows(owner, "grades")
    if all(grades[name].auto_score == points for name, points in result.points.items()):
        # Its flag is up or down as the instructor left it.
        register.record(owner).flagged_for = result.digest if result.doubts else ""
    return {
        name: result.answer_digest(name)
        for name in register.lesson.exercises
        if squeezed(old.get(name, "")) in squeezed(result.answers.get(name, ""))
    }


def _timestamp(register: Register, owner: str) -> Any:
    try:
        stamp = register.folder("submitted", owner) / "timestamp.txt"
        return utils.parse_utc(stamp.read_text().strip())
    except (OSError, ValueError, OverflowError):
        return None


def store_lateness(register: Register, owner: str) -> None:
    """For work that came through nbgrader's exchange."""
    submission, timestamp = register.submissions.get(owner), _timestamp(register, owner)
    if not (submission and timestamp):
        return
    submission.timestamp = timestamp
    register.book.db.commit()
    for notebook in submission.notebooks if submission.duedate else []:
        where = {"notebook": notebook.name, "assignment": register.lesson.name, "student": owner}
        resources = {"nbgrader": where | {"db_url": register.course.layout.db_url}}
        penalties = AssignLatePenalties(config=register.course.config, log=SILENT)
        penalties.preprocess(from_dict({"cells": []}), resources)
        register.book.db.refresh(notebook)


def _name(register: Register, owner: str) -> None:
    """The Formgrader prints a missing half of a name as «None»."""
    student = register.submissions[owner].student
    if student.first_name is None:
        gradebook.record_student(register.book, owner, gradebook.full_name(student))
