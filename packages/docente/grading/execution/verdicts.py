"""Decides where each check runs, holds the sittings, and turns their outcomes into points."""

import ast
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

from corso.controlli.failure import CRASHES, TO_DO, ControlloFallito

from ... import UserError
from ...course import names
from ...course.lesson import Cell, Lesson, Notebook
from ...course.settings import Limits
from ..result import Outcome
from ..submission.repair import Work, with_answers
from . import judge
from .edits import Edit
from .mending import Workshop
from .session import Room
from .sitting import Findings, Sitting

USES_REFERENCES = re.compile(r"^\s*(?:import|from) regressione\b", re.M)
DATA_FILE = re.compile(r".{1,100}\.(csv|tsv|txt|json|npy|npz|xlsx?|pkl|dat|ini|toml|ya?ml)")
# The search for an edit is counted in tries. These only stop edits that never end.
SECONDS_A_TRY, SECONDS_A_SEARCH = 2, 30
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
        self.room = Room(self.limits, self.course, laid, code)

    def verdicts(self, plan: Plan) -> dict[str, Outcome]:
        full = {name: check.full for name, check in self.checks.items()}
        outcomes = self.in_judge(full, plan, self.plain) if set(full) - plan.beside else {}
        unsure = {
            n for n in self.plain & set(outcomes) if outcomes[n].is_blurred or self._shares(n)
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
                outcome.doubt = outcome.doubt or self._lost_name(name) or self._absent_thing(name)
        return {name: outcomes[name] for name in self.checks}

    def _explain(self, outcomes: dict[str, Outcome], plan: Plan, beside: set[str]) -> None:
        """Values that come back after hidden data are never shown, as they could hold them. A new
        process, which has seen none, repeats the visible part of what failed."""
        again = set()
        for name, outcome in outcomes.items():
            if outcome.failure and outcome.is_tainted:
                outcome.failure = replace(outcome.failure, dettaglio="")
                is_open = outcome.failure.esito != TO_DO and not outcome.is_final
                again |= {name} if is_open and names.statements(self.checks[name].solved) else set()
            else:
                outcome.failure = _with_line(outcome)
        visible = {n: check.solved for n, check in self.checks.items() if n in again | self.plain}
        judged = self.in_judge(visible, plan) if again - beside else {}
        near = self.beside(visible, again & beside)
        for name in again:
            repeated = (near if name in beside else judged)[name]
            outcomes[name].failure = _with_line(repeated) or outcomes[name].failure

    def mends(self, outcomes: dict[str, Outcome], plan: Plan) -> dict[str, Edit]:
        """For the wrong answers that no known mistake explains."""
        failed = set()
        for name, exercise in self.work.notebook.exercises.items():
            lost = {c.name: outcomes[c.name] for c in exercise.checks if outcomes[c.name].failure}
            is_judged = all(c.uses_kit and c.name not in plan.beside for c in exercise.checks)
            if is_judged and name in self.work.answers and all(map(_is_unexplained, lost.values())):
                failed |= set(lost)
        if not failed:
            return {}
        limits = replace(self.limits, secondi=min(self.limits.secondi, SECONDS_A_TRY))
        findings = Findings(SECONDS_A_SEARCH, fatal_cells=set(self.findings.fatal_cells))
        # Whatever goes wrong in the search, the mark stands.
        with judge.desk(self.lesson), suppress(Exception):
            return Workshop(self.work, replace(self.room, limits=limits), findings, {}).mend(failed)
        return {}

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

    def _absent_thing(self, check: str) -> str:
        """A package or file that the answer mentions, and may have done without in silence."""
        needed, given = (
            self._rests_on(check),
            "\n".join(cell.full for cell in self.work.notebook.cells),
        )
        own = [
            each
            for step in self.work.steps
            if step.is_own
            for each in names.statements(step.code or "")
        ]
        for node in (
            n
            for each in own
            if each.bound & needed and not each.is_import
            for n in ast.walk(each.node)
        ):
            match node:
                case (
                    ast.Import(names=[ast.alias(name=name), *_]) | ast.ImportFrom(module=str(name))
                ):
                    top = name.partition(".")[0]
                    is_here = top in sys.modules or find_spec(top) or f"{top}.py" in self.room.files
                case ast.Constant(value=str(name)) if DATA_FILE.fullmatch(name):
                    is_here = name.removeprefix("./") in self.room.files or name in given
                case _:
                    continue
            if not is_here:
                return f"il codice usa «{name}», che qui non c'è"
        return ""


def _is_unexplained(outcome: Outcome) -> bool:
    """A cause that rests only on an exception's class is a guess."""
    failure = outcome.failure
    if not failure or outcome.is_final or outcome.doubt or failure.esito == TO_DO:
        return False
    return not failure.causa or failure.esito.startswith(CRASHES)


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
    outcomes |= {k: v for k, v in trial.beside(full, plan.beside).items() if k in plan.beside}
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
        f"Alla correzione non si può eseguire la riga {line}." for line in found.skipped_lines
    ]
    if outcome.doubt or found.skipped_lines:
        lines.append(
            "Alla correzione non ci sono rete, altri processi né file fuori dalla cartella della "
            "lezione, e valgono i limiti c.Correzione di nbgrader_config.py."
        )
    if outcome.is_blurred and not is_free:
        lines.append("Un controllo che importa «regressione» vede solo valori, non gli oggetti.")
    return "\n".join(filter(None, lines))
