"""One lesson's page of the gradebook: where each student stands."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from .. import UserError
from ..course.folder import Course
from ..course.lesson import Lesson
from ..course.roster import GROUP_PREFIX, Participant, Roster
from ..course.settings import IGNORE
from ..grading import fingerprint
from ..grading.result import INTERNAL_ERROR, Result, Status
from ..grading.submission.identity import Signed
from . import gradebook, records, score
from .records import Record
from .score import Case, Entry, Marks, Score


@dataclass
class Standing:
    student: str
    # Whose folder holds the work: the student's own, or the group's.
    owner: str
    name: str
    email: str
    number: str
    case: Case
    score: Score

    @property
    def lesson(self) -> Lesson:
        return self.case.lesson

    @property
    def result(self) -> Result | None:
        return self.case.result

    @property
    def author(self) -> str:
        return self.case.participant.group_name or self.name

    @property
    def is_graded(self) -> bool:
        return self.result is not None and not self.result.unreadable

    @property
    def status(self) -> str:
        return self.score.obstacle or self.score.set_by or str(self.result and self.result.status)

    @property
    def state(self) -> str:
        """The status, whether or not hand marking is over."""
        return (
            str(self.result.status) if self.result and self.status == score.TO_MARK else self.status
        )

    @property
    def needs_attention(self) -> bool:
        return self.state not in (Status.GRADED, Status.REPAIRED, score.DECIDED)

    @property
    def notes(self) -> str:
        penalty = [f"Con penalità: {self.score.lateness}."] * bool(self.score.penalty)
        found = self.result.notes if self.result else []
        return " ".join(dict.fromkeys([*self.score.holds, *penalty, *found]))

    def without_moodle(self) -> Score:
        person = replace(self.case.participant, changed=None)
        return score.of(replace(self.case, participant=person), self.score.automatic_only)

    def marking(self, exercise: str) -> dict[str, Any]:
        """The scheme's items behind a mark, unless the mark has changed since."""
        given = self.case.record.markings.get(exercise, {})
        entry = self.case.marks.cells.get(exercise, Entry())
        return given if given.get("points") == entry.by_hand and not entry.needs_marking else {}


class Register:
    def __init__(self, course: Course, book: api.Gradebook, lesson: Lesson) -> None:
        self.course, self.book, self.lesson = course, book, lesson
        self.roster = Roster.load(course.root, lesson.name)
        self.records = records.of_lesson(book, lesson.name)
        self.handed_in = course.students(lesson.name)
        self._prints: dict[str, str] = {}
        self.results: dict[str, Result | None] = {}

    @cached_property
    def submissions(self) -> dict[str, api.SubmittedAssignment]:
        notebooks = selectinload(api.SubmittedAssignment.notebooks)
        query = (
            select(api.SubmittedAssignment)
            .join(api.Assignment)
            .where(api.Assignment.name == self.lesson.name)
            .options(notebooks.selectinload(api.SubmittedNotebook.grades))
            .options(notebooks.selectinload(api.SubmittedNotebook.comments))
        )
        return {each.student_id: each for each in self.book.db.scalars(query)}

    @cached_property
    def _cell_names(self) -> dict[str, str]:
        """By the gradebook's id of a cell, its name in the lesson."""
        return {
            cell.id: cell.name
            if notebook.name == self.lesson.name
            else f"{notebook.name}/{cell.name}"
            for notebook in self.book.find_assignment(self.lesson.name).notebooks
            for cell in notebook._base_cells
        }

    def rows(self, owner: str, kind: str) -> dict[str, Any]:
        """By cell, the submission's `grades` or its `comments`."""
        notebooks = self.submissions[owner].notebooks if owner in self.submissions else []
        return {
            self._cell_names[row.cell_id]: row for each in notebooks for row in getattr(each, kind)
        }

    def record(self, student: str) -> Record:
        return self.records.setdefault(student, Record())

    def commit(self, *students: str) -> None:
        for student in students:
            records.save(self.book, self.lesson.name, student, self.record(student))
        self.book.db.commit()

    def folder(self, step: str, owner: str) -> Path:
        return self.course.folder(step, owner, self.lesson.name)

    @cached_property
    def _identities(self) -> dict[str, list[str]]:
        """By owner, all that a student, or any member of a group, may sign with."""
        found: dict[str, list[str]] = {}
        owners = {student: each.owner for student, each in self.roster.by_student.items()}
        for each in sorted(self.book.students, key=lambda student: student.id):
            own = filter(None, [each.lms_user_id, each.email])
            found.setdefault(owners.get(each.id, each.id), []).extend(own)
        return found

    def signed(self, owner: str) -> Signed:
        known = self._identities.get(owner) if self.lesson.is_personal else None
        own = [owner] * (not known or not self.roster.participants)
        return Signed(self.folder("submitted", owner), list(dict.fromkeys([*(known or []), *own])))

    def fingerprint(self, owner: str) -> str:
        if owner not in self._prints:
            work, limits = self.signed(owner), self.course.limits
            self._prints[owner] = fingerprint.of(self.lesson, limits, work.folder, work.identities)
        return self._prints[owner]

    def result(self, owner: str) -> Result | None:
        """None unless it is of the files, the checks and the grader as they are now."""
        if owner not in self.results:
            found = (
                Result.load(self.folder("autograded", owner)) if owner in self.handed_in else None
            )
            is_stored = found and (found.unreadable or owner in self.submissions)
            is_current = found and is_stored and found.fingerprint == self.fingerprint(owner)
            self.results[owner] = found if is_current else None
        return self.results[owner]

    def needs_grading(self, owner: str) -> bool:
        result, folder = self.result(owner), self.folder("autograded", owner)
        if result is None or result.unreadable:
            return result is None or INTERNAL_ERROR in result.unreadable
        return not all((folder / f"{each.name}.ipynb").is_file() for each in self.lesson.notebooks)

    def standings(self, automatic_only: bool = False) -> list[Standing]:
        """Of everybody in Moodle's list or, without one, of everybody that the course knows."""
        course, listed = self.course, self.roster.by_student
        known = {student.id: student for student in self.book.students}
        everybody = {*self.handed_in, *(listed or [*known, *course.students()])}
        only_code = course.rules.solo_automatici
        automatic_only |= bool(only_code) and self.lesson.name in course.lesson_names(
            *map(str, only_code)
        )
        found = []
        for student in sorted(everybody):
            if student.startswith(GROUP_PREFIX) or not course.selects(student, "*"):
                continue
            person = known.get(student) or api.Student(id=student)
            case = self._case(listed.get(student) or Participant(student, ""))
            details = gradebook.full_name(person), person.email or "", person.lms_user_id or ""
            owner = case.participant.owner
            found.append(Standing(student, owner, *details, case, score.of(case, automatic_only)))
        return found

    def find(self, text: str) -> Standing:
        """A group by its name; a student by any label, or by a part that fits nobody else."""
        typed, standings = text.strip().casefold(), self.standings()
        for each in standings:
            if each.owner != each.student and typed in (
                each.owner,
                each.case.participant.group_name.casefold(),
            ):
                return replace(each, student=each.owner)
        labels = [
            (
                each,
                {label.casefold() for label in (each.student, each.email, each.number, each.name)},
            )
            for each in standings
        ]
        found = [each for each, own in labels if typed in own] or [
            each for each, own in labels if any(typed in label for label in own)
        ]
        if len(found) != 1:
            names = ", ".join(each.student for each in found[:6])
            raise UserError(
                f"In {self.lesson.name} «{text}» "
                + (f"può essere {names}." if found else "non c'è.")
            )
        return found[0]

    def _case(self, person: Participant) -> Case:
        owner, config, rules = person.owner, self.course.config, self.course.rules
        # A decision on one member of a group comes before one on the whole group.
        own, record = self.record(person.student), self.record(owner)
        if own.late is not None:
            record = replace(record, late=own.late)
        if own.override is not None:
            record = replace(record, override=own.override, override_for=own.override_for)
        if rules.ritardo is None and config.get("LateSubmissionPlugin", {}).get("penalty_method"):
            is_zero = config.LateSubmissionPlugin.penalty_method != "none"
            rules = replace(rules, ritardo="zero" if is_zero else IGNORE)
        has_own = "plugin_class" in config.get("AssignLatePenalties", {})
        facts = owner in self.handed_in, self.result(owner), self._marks(owner), record
        return Case(self.lesson, *facts, person, rules, has_own)

    def _marks(self, owner: str) -> Marks:
        if not (submission := self.submissions.get(owner)):
            return Marks()
        penalties = [each.late_submission_penalty for each in submission.notebooks]
        return Marks(
            {
                name: Entry(
                    row.auto_score, row.manual_score, row.extra_credit or 0, row.needs_manual_grade
                )
                for name, row in self.rows(owner, "grades").items()
            },
            {
                k: v.manual_comment
                for k, v in self.rows(owner, "comments").items()
                if v.manual_comment
            },
            any(each.flagged for each in submission.notebooks),
            submission.duedate,
            submission.timestamp,
            submission.total_seconds_late,
            sum(filter(None, penalties)) if set(penalties) - {None} else None,
        )

    def set_flag(self, owner: str, is_up: bool) -> None:
        for notebook in self.submissions[owner].notebooks if owner in self.submissions else []:
            notebook.flagged = is_up


def registers(course: Course, book: api.Gradebook, names: list[str]) -> list[Register]:
    """Of those lessons that anybody has handed in."""
    in_use = [n for n in names if course.students(n) or Roster.load(course.root, n).participants]
    return [Register(course, book, course.lesson(name)) for name in in_use]
