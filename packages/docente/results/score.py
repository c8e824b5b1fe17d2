"""The one place where points are added up. Every page, table and export reads a `Score`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from ..course.lesson import Lesson
from ..course.roster import Participant
from ..course.settings import IGNORE, ZERO, Rules
from ..grading.result import Result, Status
from ..io.italian import number
from .records import Record

MISSING, STALE = "nessuna consegna", "da correggere"
TO_MARK, HELD = "da valutare a mano", "in sospeso"
DECIDED, FROM_MOODLE = "voto deciso dal docente", "voto cambiato in Moodle"
DAY = 24 * 3600


@dataclass
class Entry:
    """One graded cell, as the gradebook has it."""

    automatic: float | None = None
    by_hand: float | None = None
    extra: float = 0
    needs_marking: bool = True

    @property
    def points(self) -> float | None:
        given = self.automatic if self.by_hand is None else self.by_hand
        return None if given is None or self.needs_marking else given + self.extra


@dataclass
class Marks:
    """One submission, as the gradebook has it."""

    cells: dict[str, Entry] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    flagged: bool = False
    # From nbgrader's exchange and its plug-in for late work.
    due: datetime | None = None
    handed_in_at: datetime | None = None
    seconds_late: float = 0
    penalty: float | None = None


@dataclass
class Case:
    """All that a student's score rests on."""

    lesson: Lesson
    handed_in: bool
    # None until the files as they are now have been graded with the checks as they are now.
    result: Result | None
    marks: Marks
    record: Record
    participant: Participant
    rules: Rules
    # nbgrader's own plug-in has one penalty, zero; an instructor's may have any.
    has_own_penalties: bool = False


@dataclass
class Score:
    maximum: float
    automatic_only: bool
    # By graded cell; None while it waits for the instructor.
    cells: dict[str, float | None] = field(default_factory=dict)
    automatic: float = 0
    by_hand: float = 0
    # Before the penalty, and scaled if only the automatic points count.
    earned: float = 0
    penalty: float = 0
    # How the work was late or unfinished.
    lateness: str = ""
    lacks_rule: bool = False
    # A mark that replaces the sum, and where it comes from.
    set_mark: float | None = None
    set_by: str = ""
    # Why there is no final mark, and what the instructor has to decide.
    obstacle: str = ""
    holds: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        """Final or not."""
        return self.earned - self.penalty if self.set_mark is None else self.set_mark

    @property
    def final(self) -> float | None:
        return None if self.obstacle else self.total

    @property
    def share(self) -> float | None:
        """For scales that have no room for extra credit."""
        return None if self.obstacle else min(self.total / (self.maximum or 1), 1)

    def of_cells(self, names: Iterable[str]) -> float | None:
        points = [self.cells.get(name) for name in names]
        return None if None in points else sum(filter(None, points))


def of(case: Case, automatic_only: bool = False) -> Score:
    lesson, result = case.lesson, case.result
    score = Score(lesson.points, automatic_only and bool(lesson.automatic_points))
    if not case.handed_in or not result or result.unreadable:
        score.obstacle = Status.UNREADABLE if result else STALE if case.handed_in else MISSING
    else:
        _add_up(case, score)
        _take_off_lateness(case, score)
        if case.marks.flagged:
            score.holds += result.doubts or ["Ha la bandierina del Formgrader."]
    if case.record.override is not None and score.obstacle != STALE:
        if case.record.override_for != (result.digest if result else ""):
            score.holds.append(
                f"La consegna è cambiata dopo il voto deciso ({number(case.record.override)})."
            )
        else:
            score.set_mark, score.set_by = case.record.override, DECIDED
    if case.participant.changed is not None:
        score.set_mark, score.set_by = case.participant.changed * lesson.points, FROM_MOODLE
    if score.set_by:
        score.obstacle, score.holds = "", []
    if score.set_by == DECIDED and score.total > lesson.points:
        score.holds.append(f"Il voto deciso ({number(score.total)}) supera il massimo.")
    if score.holds and score.obstacle in ("", TO_MARK):
        score.obstacle = HELD
    return score


def of_checks(lesson: Lesson, result: Result) -> Score:
    """For a notebook that is in no gradebook."""
    marks = Marks(
        {name: Entry(points, needs_marking=False) for name, points in result.points.items()}
    )
    return of(Case(lesson, True, result, marks, Record(), Participant("", ""), Rules()))


def _add_up(case: Case, score: Score) -> None:
    lesson = case.lesson
    for name, most in lesson.graded_cells.items():
        entry = case.marks.cells.get(name, Entry())
        score.cells[name] = entry.points
        if name in lesson.checks:
            score.automatic += entry.points or 0
        elif score.automatic_only:
            continue
        else:
            score.by_hand += entry.points or 0
        if entry.points is None:
            score.obstacle = score.obstacle or TO_MARK
        if entry.by_hand is not None and entry.needs_marking and name in lesson.checks:
            score.holds.append(f"La risposta è cambiata dopo il punteggio dato a mano a «{name}».")
        elif entry.points is not None and not 0 <= (entry.by_hand or 0) <= most:
            given = number(entry.by_hand)
            score.holds.append(f"«{name}» ha {given} punti dati a mano, ma ne vale {number(most)}.")
    scale = lesson.points / lesson.automatic_points if score.automatic_only else 1
    score.earned = (score.automatic + score.by_hand) * scale


def _take_off_lateness(case: Case, score: Score) -> None:
    marks, rules = case.marks, case.rules
    seconds = case.participant.seconds_late or marks.seconds_late
    days = math.ceil(seconds / DAY)
    # By what is wrong with the work, its rule if there is one: a word, or points to take off.
    faults: dict[str, str | float | None] = {}
    if marks.penalty is not None:
        # nbgrader's zero is the points at that moment, when the written answers had none.
        is_all = marks.penalty >= score.automatic and (
            score.automatic_only or not case.has_own_penalties
        )
        faults["consegna in ritardo"] = (
            ZERO if is_all and (seconds or marks.penalty) else marks.penalty
        )
    elif seconds:
        rule = rules.ritardo * days if isinstance(rules.ritardo, int | float) else rules.ritardo
        faults[f"consegna in ritardo di {_duration(seconds)}"] = rule
    if case.participant.draft:
        faults["bozza non consegnata"] = rules.bozze
    score.lateness = " e ".join(faults)
    applied = list(faults.values())
    if faults and case.record.late is not None:
        applied = [case.record.late]
    score.lacks_rule = None in applied
    if score.lacks_rule:
        score.holds.append(f"{score.lateness.capitalize()}: manca una regola o una decisione.")
    off = [math.inf if rule == ZERO else float(rule) for rule in applied if rule and rule != IGNORE]
    score.penalty = min(sum(off), max(score.earned, 0))
    if math.inf in off and score.obstacle == TO_MARK:
        score.obstacle = ""


def _duration(seconds: float) -> str:
    units = [(DAY, "giorno", "giorni"), (3600, "ora", "ore"), (60, "minuto", "minuti")]
    parts = []
    for size, one, many in units:
        count, seconds = divmod(int(seconds), size)
        parts += [f"{count} {one if count == 1 else many}"] * bool(count)
    return " e ".join(parts[:2]) or "meno di un minuto"
