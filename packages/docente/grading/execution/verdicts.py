"""Holds the sittings that a notebook needs, and turns their outcomes into points."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from corso.controlli.failure import TO_DO, ControlloFallito

from ...course import names
from ...course.lesson import Cell, Lesson
from ...course.settings import Limits
from ...io import files
from ..result import Outcome
from ..submission.repair import Work
from . import doubts, judge
from .session import Room
from .sitting import Findings, Sitting

USES_REFERENCES = re.compile(r"^\s*(?:import|from) regressione\b|\bProve\(", re.M)
ONLY_BESIDE = "il controllo passa solo accanto agli oggetti dello studente, non davanti al giudice"


@dataclass
class Plan:
    """How a notebook's checks behave on the model answers."""

    # These never run in the judge.
    barred: set[str] = field(default_factory=set)
    # These get their verdict beside the student's objects.
    beside: set[str] = field(default_factory=set)
    # These end with an expression that gives the points.
    scored: set[str] = field(default_factory=set)
    # By check, its visible part, with the values that its reference would give.
    visible: dict[str, str] = field(default_factory=dict)


@dataclass
class Examination:
    lesson: Lesson
    work: Work
    limits: Limits
    course: Path | None
    trace: bool = False

    def __post_init__(self) -> None:
        self.checks, self.findings = self.work.notebook.checks, Findings(self.limits.secondi_totali)
        self.plain = frozenset(name for name, check in self.checks.items() if _is_plain(check))
        own, given = self.work.files, self.lesson.files
        # As in nbgrader, a given file goes back to what it was, unless it is there to be edited.
        laid: dict[str, Path | bytes] = {
            **own,
            **{n: p for n, p in given.items() if n not in self.lesson.editable or n not in own},
        }
        modules = [
            data.decode(errors="replace") for name, data in own.items() if name.endswith(".py")
        ]
        code = "\n".join([*(step.code or "" for step in self.work.steps), *modules])
        setup = "\n".join(cell.blank for cell in self.work.notebook.cells if cell.is_setup)
        self.room = Room(self.limits, self.course, laid, code, setup)

    def verdicts(self, plan: Plan) -> dict[str, Outcome]:
        full = {name: check.full for name, check in self.checks.items()}
        outcomes = self.in_judge(full, plan, self.plain) if set(full) - plan.beside else {}
        unsure = {
            n
            for n in self.plain & set(outcomes)
            if outcomes[n].is_blurred or doubts.shares_globals(self.work, n)
        }
        beside = plan.beside | {name for name in unsure if not outcomes[name].is_final}
        for name, second in self.beside(full, beside).items():
            first = second if name in plan.beside else outcomes[name]
            gain = self.points(name, second, plan) - self.points(name, first, plan)
            # Nobody cheats to lose points, so a lower verdict is always believed.
            if name in beside or (gain < 0 and not second.doubt):
                beside.add(name)
                outcomes[name] = second
                second.doubt = ONLY_BESIDE if gain > 0 else second.doubt
        self._explain(outcomes, plan, beside)
        for name, outcome in outcomes.items():
            if self.points(name, outcome, plan) < (self.checks[name].points or 0):
                outcome.doubt = outcome.doubt or doubts.of_check(
                    self.work, name, self.findings, self.room
                )
        return {name: outcomes[name] for name in self.checks}

    def _explain(self, outcomes: dict[str, Outcome], plan: Plan, beside: set[str]) -> None:
        """Values that come back after hidden data are never shown, as they could hold them. A new
        process, which has seen none, repeats the visible part of what failed."""
        again = set()
        for name, outcome in outcomes.items():
            failure = outcome.failure
            if not (failure and outcome.is_tainted) or self._is_foreseen(name, failure):
                outcome.failure = _with_line(outcome)
                continue
            outcome.failure = replace(failure, dettaglio="")
            is_open = failure.esito != TO_DO and not outcome.is_final
            if is_open and _may_show(self.checks[name], failure):
                again.add(name)
        visible = {name: plan.visible[name] for name in again | self.plain}
        judged = self.in_judge(visible, plan) if again - beside else {}
        near = self.beside(visible, again & beside)
        for name in again:
            repeated = (near if name in beside else judged)[name]
            outcomes[name].failure = _with_line(repeated) or outcomes[name].failure

    def _is_foreseen(self, name: str, failure: ControlloFallito) -> bool:
        """Word for word what a known mistake gives on a visible trial: there is no room in it for
        hidden data."""
        study = self.lesson.studies.get(self.work.notebook.owner[name].name, {})
        return failure.esito != TO_DO and details_digest(failure) in study.get("foreseen", [])

    def points(self, name: str, outcome: Outcome, plan: Plan) -> float:
        most = self.checks[name].points or 0
        if outcome.failure:
            return 0
        if name in plan.scored and outcome.value is not None:
            return min(outcome.value, most) if outcome.value > 0 else 0
        return most

    def in_judge(
        self, sources: dict[str, str], plan: Plan, strict: frozenset[str] = frozenset()
    ) -> dict[str, Outcome]:
        allowed = {name: code for name, code in sources.items() if name not in plan.barred}
        with judge.desk(self.lesson):
            return Sitting(
                self.work, self.room, self.findings, allowed, False, strict, self.trace
            ).hold()

    def beside(self, sources: dict[str, str], wanted: set[str]) -> dict[str, Outcome]:
        """The plain checks run too: one may use what another defines, or see what it changes."""
        needed = {name: code for name, code in sources.items() if name in wanted | self.plain}
        sitting = Sitting(self.work, self.room, self.findings, needed, True, trace=self.trace)
        return sitting.hold() if wanted else {}


def details_digest(failure: ControlloFallito) -> str:
    """Of the exact text: even its spaces could carry hidden data."""
    return files.digest([failure.dettaglio])[:16]


def _is_plain(check: Cell) -> bool:
    return not check.uses_kit and not USES_REFERENCES.search(check.full)


def _may_show(check: Cell, failure: ControlloFallito) -> bool:
    """Whether the visible part can be what failed: not if the trial's name is in the hidden one."""
    is_hidden = failure.tentativo in check.full and failure.tentativo not in check.solved
    return bool(names.statements(check.solved)) and not is_hidden


def _with_line(outcome: Outcome) -> ControlloFallito | None:
    """A bare assertion says little, so the line that failed is added."""
    failure = outcome.failure
    if failure and outcome.line.startswith("assert") and not failure.tentativo:
        return replace(
            failure, dettaglio="\n".join(filter(None, [outcome.line, failure.dettaglio]))
        )
    return failure
