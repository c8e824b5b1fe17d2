"""What nbgrader's tables have no place for. One table of ours, in the same database."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, select

TABLE = Table(
    "corso_record",
    MetaData(),
    Column("lesson", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("data", Text, nullable=False),
)


@dataclass
class Record:
    # By exercise, a digest of the answer last graded: marks by hand are marks on that answer.
    # None for a submission last graded by format 1, or by plain nbgrader.
    answers: dict[str, str] | None = None
    # By cell, the answer that a reopened mark was given to. If that comes back, so does the mark.
    reopened: dict[str, str] = field(default_factory=dict)
    # The digest of the result whose doubts raised the Formgrader's flag.
    flagged_for: str = ""
    # By exercise, the last mark from the marking page: points, comment, items, browser, time.
    markings: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The instructor's rule for this one late submission or draft: a word, or points to take off.
    late: str | float | None = None
    # A final mark set by the instructor, and the digest of the result that it was set on.
    override: float | None = None
    override_for: str = ""


def of_lesson(book: Gradebook, lesson: str) -> dict[str, Record]:
    rows = book.db.execute(select(TABLE).where(TABLE.c.lesson == lesson))
    return {row.student: Record(**json.loads(row.data)) for row in rows}


def save(book: Gradebook, lesson: str, student: str, record: Record) -> None:
    """Committed with the marks."""
    book.db.execute(delete(TABLE).where(TABLE.c.lesson == lesson, TABLE.c.student == student))
    row = {"lesson": lesson, "student": student, "data": json.dumps(asdict(record))}
    book.db.execute(insert(TABLE), row)
