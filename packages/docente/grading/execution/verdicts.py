"""Decides where each check runs, holds the sittings, and turns their outcomes into points."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from corso.controlli.failure import TO_DO, ControlloFallito

from ... import UserError
from ...course import names
from ...course.lesson import Cell, Lesson, Notebook
from ...course.settings import Limits
from ..result import Outcome
from ..submission.repair import Work, with_answers
from . import judge
from .session import Room
from .sitting import Findings, Sitting

USES_REFERENCES = re.compile(r"^\s*(?:import|from) regressione\b", re.M)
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


@dataclass
class Examination:
    lesson: Lesson
    work: Work
    limits: Limits
    course: Path | None
    trace: bool = False

    def __post_init__(self) -> None:
        self.checks, self.findings = self.work.notebook.checks, Findings(self.limits.secondi_totali)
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
        self.room = Room(self.limits, self.course, laid, code)

    def verdicts(self, plan: Plan) -> dict[str, Outcome]:
        """Values that come back after hidden data are never shown, as they could hold them. A new
        process, which has seen none, repeats the visible part of what failed."""
        full = {name: check.full for name, check in self.checks.items()}
        plain = frozenset(name for name, check in self.checks.items() if _is_plain(check))
        outcomes = self.in_judge(full, plan, plain) if set(full) - plan.beside else {}
        unsure = {n for n in plain & set(outcomes) if outcomes[n].is_blurred or self._shares(n)}
        beside = plan.beside | {name for name in unsure if not outcomes[name].is_final}
        for name, second in self.beside(full, beside).items():
            first = outcomes.get(name)
            if (
                first
                and name not in plan.beside
                and self.points(name, second, plan) > self.points(name, first, plan)
            ):
                second.doubt = ONLY_BESIDE
            outcomes[name] = second
        veiled = {name for name, each in outcomes.items() if each.failure and each.is_tainted}
        again = set()
        for name in veiled:
            failure = outcomes[name].failure = replace(outcomes[name].failure, dettaglio="")  # type: ignore[type-var]
            has_visible = names.statements(self.checks[name].solved)
            if failure and failure.esito != TO_DO and has_visible and not outcomes[name].is_final:
                again.add(name)
        visible = {n: check.solved for n, check in self.checks.items() if n in again or n in plain}
        repeated = self.in_judge(visible, plan) if again - beside else {}
        for name, outcome in (repeated | self.beside(visible, again & beside)).items():
            if name in again and outcome.failure:
                outcomes[name].failure = _with_line(outcome)
        for name, outcome in outcomes.items():
            if outcome.failure and name not in veiled:
                outcome.failure = _with_line(outcome)
            if self.points(name, outcome, plan) < (self.checks[name].points or 0):
                outcome.doubt = outcome.doubt or self._lost_name(name)
        return {name: outcomes[name] for name in self.checks}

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
        """Plain checks before a wanted one run too, as it may use what they define."""
        if not wanted:
            return {}
        order = list(sources)
        last = max(map(order.index, wanted))
        needed = {
            n: sources[n] for n in order[: last + 1] if n in wanted or _is_plain(self.checks[n])
        }
        sitting = Sitting(self.work, self.room, self.findings, needed, True, trace=self.trace)
        return {name: outcome for name, outcome in sitting.hold().items() if name in wanted}

    def _rests_on(self, check: str) -> set[str]:
        code = self.checks[check].full
        wanted = names.read(code) - names.imported([code])
        return names.needed_by(wanted, (step.code for step in self.work.steps if step.code))

    def _shares(self, check: str) -> bool:
        """Whether the answer reads a global that a check sets."""
        own = [step.code for step in self.work.steps if step.code and step.is_own]
        read = {
            n
            for code in own
            for s in names.statements(code)
            if s.bound & self._asked(check)
            for n in s.read
        }
        texts = [each.full for each in self.checks.values()]
        set_by_checks = {name for text in texts for name in names.bound(text)} - names.imported(
            texts
        )
        return bool(names.needed_by(read, own) & set_by_checks)

    def _asked(self, check: str) -> set[str]:
        return names.read(self.checks[check].full) - names.bound(self.checks[check].full)

    def _lost_name(self, check: str) -> str:
        lost = self.findings.lost_names
        needed = self._rests_on(check) | {names.ANY} if lost else set()
        return next((why for why in lost if lost[why] & needed), "")


def _is_plain(check: Cell) -> bool:
    return not check.uses_kit and not USES_REFERENCES.search(check.full)


def _with_line(outcome: Outcome) -> ControlloFallito | None:
    """A bare assertion says little, so the line that failed is added."""
    failure = outcome.failure
    if failure and outcome.line.startswith("assert") and not failure.tentativo:
        return replace(
            failure, dettaglio="\n".join(filter(None, [outcome.line, failure.dettaglio]))
        )
    return failure


def calibrate(lesson: Lesson, notebook: Notebook, limits: Limits, course: Path | None) -> Plan:
    """Tries the model answers. The judge keeps every check that it passes without being misled."""
    work = with_answers(notebook, notebook.model_answers)
    trial, checks = Examination(lesson, work, limits, course), notebook.checks
    full = {name: check.full for name, check in checks.items()}
    # The student's process may never read the references.
    free = {name for name in checks if not USES_REFERENCES.search(full[name])}
    plan = Plan({name for name in free if judge.needs_the_objects(checks[name], notebook, lesson)})
    outcomes = trial.in_judge(full, plan, frozenset(free)) if checks else {}
    plan.beside = plan.barred | {
        name for name in free - plan.barred if outcomes[name].failure or outcomes[name].is_blurred
    }
    outcomes |= trial.beside(full, plan.beside)
    for name, check in checks.items():
        outcome = outcomes[name]
        if outcome.failure:
            raise UserError(_refusal(lesson, name, outcome, trial, name in free))
        # nbgrader takes a NumPy scalar for full marks, so it gives the points only if it is them.
        least = check.points or 0 if outcome.is_numpy else 0
        if outcome.value is not None and least <= outcome.value <= (check.points or 0):
            plan.scored.add(name)
    return plan


def _refusal(lesson: Lesson, name: str, outcome: Outcome, trial: Examination, is_free: bool) -> str:
    found = trial.findings
    lines = [f"In {lesson.name} la soluzione del docente non supera il controllo «{name}»."]
    lines += [outcome.line and f"Riga: {outcome.line}", outcome.error]
    for exercise, error in found.raw_errors.items():
        lines.append(f"La cella «{exercise or 'data'}» si ferma con {error}")
    lines += [
        f"Alla correzione non si può eseguire la riga «{line}»." for line in found.skipped_lines
    ]
    if outcome.doubt or found.skipped_lines:
        lines.append(
            "Alla correzione non ci sono rete, altri processi né file fuori dalla cartella della "
            "lezione, e valgono i limiti c.Correzione di nbgrader_config.py."
        )
    if outcome.is_blurred and not is_free:
        lines.append("Un controllo che importa «regressione» vede solo valori, non gli oggetti.")
    return "\n".join(filter(None, lines))
