"""One pass through a notebook's steps, in one student's process."""

import ast
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from corso.controlli import libraries
from corso.controlli.failure import TO_DO, ControlloFallito, explain
from corso.controlli.trials import Trial, recording

from ...course import names
from ...course.lesson import OWN_WORK, RECORDED, Cell
from ..result import Outcome
from ..submission.repair import Work
from ..submission.steps import Step
from . import judge, tracing
from .session import Room, Session, Stopped, known_error

SOLVER_NAMES = re.compile(r"sklearn|statsmodels|optimize")
# Once something has run out of time, what resembles it gets this share of the limit.
SECOND_CHANCE = 0.1


@dataclass
class Findings:
    """What the sittings on one notebook have learned, apart from the checks' outcomes."""

    time_left: float
    impatient_with: set[str] = field(default_factory=set)
    fatal_cells: set[str] = field(default_factory=set)
    # By exercise: for the student, and as Python gave it.
    cell_errors: dict[str, str] = field(default_factory=dict)
    raw_errors: dict[str, str] = field(default_factory=dict)
    concerns: dict[str, str] = field(default_factory=dict)
    skipped_lines: dict[str, None] = field(default_factory=dict)
    # By what kept them from being defined here, names that may exist on the student's machine.
    lost_names: dict[str, set[str]] = field(default_factory=dict)


@dataclass
class Sitting:
    work: Work
    room: Room
    findings: Findings
    # By check, the code to run; the others are passed over.
    sources: dict[str, str]
    # The checks run in the student's process rather than in the judge.
    beside: bool = False
    # The checks for which the judge looks out for misleading copies.
    strict: frozenset[str] = frozenset()
    trace: bool = False

    @contextmanager
    def seated(self) -> Iterator[None]:
        self.done: list[Step] = []
        self.namespace, self.is_tainted = judge.Namespace(self.work.notebook, self.work.seed), False
        self.session = Session(self.room)
        try:
            yield
        finally:
            self.session.close()

    def hold(self) -> dict[str, Outcome]:
        """Makes each check where it stands and, if it fails and later code is part of the answer,
        again at the end: students run cells out of order."""
        outcomes, too_early = {}, []
        with self.seated():
            for step in self.work.steps:
                name = step.cell.name if step.cell else ""
                if step.code is None:
                    if step.cell and name in self.sources:
                        outcomes[step] = self.run_check(step.cell, self.sources[name])
                elif self.beside and step.optional and name in self.sources:
                    continue
                elif isinstance(self.run_cell(step), NameError):
                    too_early.append(step)
            mended = [step for step in too_early if step.is_own and not self.run_cell(step)]
            for step, first in outcomes.items():
                check = step.cell if first.failure and not first.is_final else None
                if check and self._is_continued(step, check, mended):
                    outcomes[step] = max(
                        first, self.run_check(check, self.sources[check.name]), key=_merit
                    )
        return {step.cell.name: outcome for step, outcome in outcomes.items() if step.cell}

    def _is_continued(self, moment: Step, check: Cell, mended: list[Step]) -> bool:
        at, exercise = self.work.steps.index(moment), self.work.notebook.owner[check.name].name
        before = [step.code for step in self.work.steps[:at] if step.code]
        needed = names.needed_by(names.read(check.full) - names.bound(check.full), before)
        missing = needed - {name for code in before for name in names.bound(code)}
        helpers = needed - self.namespace.redefined
        return any(needed & names.bound(step.code or "") for step in mended) or any(
            step.exercise == exercise
            or names.bound(step.code) & (missing | (helpers if step.is_own else set()))
            for step in self.work.steps[at:]
            if step.code
        )

    def run_cell(self, step: Step) -> BaseException | None:
        code, found = step.code or "", self.findings
        if code in found.fatal_cells:
            return None
        skipped, error = self.timed(
            lambda: self.session.ask("run", names.python(code)), step.exercise
        )
        if self.session.alive:
            self.done.append(step)
        else:
            found.fatal_cells.add(code)
        if step.cell and not step.optional:
            # As in a kernel, the notebook's own names take over from an earlier check's.
            for name in names.bound(step.cell.solved) - set(self.namespace.definitions):
                self.namespace.pop(name, None)
        if isinstance(error, Exception):
            with suppress(Stopped):
                skipped = self.session.ask("skipped")
        self._note_skipped(step, skipped if type(skipped) is dict else {})
        self._note_error(step, error)
        return error

    def _note_skipped(self, step: Step, skipped: dict[Any, Any]) -> None:
        code = step.code or ""
        modules = names.imported(each.code or "" for each in self.work.steps) if skipped else set()
        for each in names.statements(code):
            for at in filter(each.lines.__contains__, skipped):
                line = "".join(names.trimmed(code).split("\n")[int(at) - 1 : int(at)]).strip()[:100]
                if not step.optional:
                    self.findings.skipped_lines[
                        f"«{line}» ({known_error(skipped[at]).__name__})"
                    ] = None
                lost = set(each.bound | (each.changed - modules))
                self.findings.lost_names[f"la riga «{line}» qui non si può eseguire"] = lost

    def _note_error(self, step: Step, error: BaseException | None) -> None:
        found, why = self.findings, ""
        lost = names.bound(step.code or "")
        if isinstance(error, Stopped):
            why = f"una cella {error}"
            found.concerns.setdefault(step.exercise, f"Una cella {error}.")
            found.cell_errors[step.exercise] = f"La cella {error}."
        elif error and not isinstance(error, NotImplementedError):
            found.cell_errors[step.exercise] = str(replace(explain(error), dettaglio=""))
            if isinstance(error, SyntaxError):
                if self.work.python > sys.version_info[:2]:
                    why, lost = "il notebook è scritto con un Python più recente", {names.ANY}
            elif self.session.machine_error:
                why = f"una cella si ferma con {type(error).__name__}"
            elif any(names.ANY in each for each in found.lost_names.values()):
                why = "una cella si ferma dopo una riga che qui non si può eseguire"
        elif not error:
            found.cell_errors.pop(step.exercise, None)
        if error:
            found.raw_errors[step.exercise] = f"{type(error).__name__}: {error}"
        if why:
            found.lost_names.setdefault(why, set()).update(lost)

    def run_check(self, check: Cell, source: str, to_the_end: bool = True) -> Outcome:
        """The verdict is that of the first trial to fail; the others are made for the diagnosis."""
        exercise = self.work.notebook.owner[check.name]
        code, notes = names.python(source), tracing.Notes()
        # Tracing rewrites the lines, but keeps those of the unparsed tree in place.
        shown, code = (
            (ast.unparse(ast.parse(code)), tracing.traced(code)) if self.trace else (code, code)
        )
        self.is_tainted |= source.partition(RECORDED)[0].rstrip() != check.solved
        trials: list[Trial] = []
        watch = OWN_WORK in exercise.cell.tags and bool(SOLVER_NAMES.search(self.room.code))

        def run() -> Any:
            self.session.begin(watch, check.name in self.strict)
            if self.beside:
                return self.session.ask("check", code)
            self.namespace.line, self.namespace[tracing.NOTE] = self.session, notes
            with recording(trials if to_the_end and not self.trace else None):
                return self.namespace.run(code)

        value, error = self.timed(run, exercise.name)
        failures = [trial.failure for trial in trials if trial.failure]
        if failures and self.session.machine_error is not failures[0].__context__:
            self.session.machine_error = None
        outcome = self._outcome(exercise.name, value, next(iter(failures), error), shown)
        outcome.trials = [] if isinstance(error, Stopped) else trials
        if self.session.alive and not isinstance(error, Stopped):
            with suppress(Stopped):
                if self.trace:
                    outcome.notes = self.session.ask("notes") if self.beside else notes.latest()
                outcome.is_blurred = self.session.settle()
        return outcome

    def _outcome(
        self, exercise: str, value: Any, error: BaseException | None, code: str
    ) -> Outcome:
        outcome = Outcome(is_tainted=self.is_tainted)
        if isinstance(error, Stopped):
            outcome.failure, outcome.is_final = ControlloFallito(f"Il tuo codice {error}."), True
            outcome.doubt = outcome.error = f"il codice {error}"
        elif self.session.used_solver:
            self.findings.concerns.setdefault(exercise, f"In «{exercise}» {libraries.DELEGATED}.")
            outcome.failure, outcome.error = libraries.refusal(), libraries.DELEGATED
            outcome.is_final = True
        elif error:
            real = error.__context__ if isinstance(error, ControlloFallito) else None
            real = real if real and real is not error else error
            outcome.failure = explain(error)
            outcome.line = _failing_line(error, code) or _failing_line(real, code)
            outcome.error = f"{type(real).__name__}: {real}".removesuffix(": ")
            owner = self.work.notebook.exercises[exercise]
            is_untouched = owner.cell.is_answer and exercise not in self.work.answers
            if (cause := self.session.machine_error) and not is_untouched:
                line = getattr(cause, "students_line", "")
                outcome.doubt = f"il codice si ferma con {type(cause).__name__}"
                outcome.doubt += f" alla riga «{line}»" * bool(line)
        elif (
            issubclass(type(value), int | float | np.integer | np.floating)
            and type(value) is not bool
        ):
            outcome.value, outcome.is_numpy = float(value), isinstance(value, np.generic)
        return outcome

    def timed(self, action: Callable[[], Any], topic: str) -> tuple[Any, BaseException | None]:
        found, limits = self.findings, self.room.limits
        if found.time_left <= 0:
            return None, Stopped(f"supera i {limits.secondi_totali:g} s concessi al notebook")
        if not self.session.alive:
            self._recover()
        self.session.begin()
        self.session.guard.allow(
            limits.secondi * (SECOND_CHANCE if topic in found.impatient_with else 1)
        )
        try:
            return action(), None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, Stopped):
                found.impatient_with.add(topic)
            # Code that failed while filling the memory must not starve what comes after it.
            if (
                isinstance(error, Stopped | MemoryError)
                and self.session.guard.memory_is_half_gone()
            ):
                self.session.alive = False
            return None, error
        finally:
            found.time_left -= self.session.guard.spent

    def _recover(self) -> None:
        """Brings a new process to where the dead one was."""
        self.session.close()
        self.session = Session(self.room)
        replay, self.done = self.done, []
        for step in replay:
            self.run_cell(step)


def _failing_line(error: BaseException, code: str) -> str:
    """Of the check, whether it ran here or in the student's process."""
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [frame.lineno or 0 for frame in frames if frame.filename == judge.SOURCE]
    at = numbers[0] if numbers else getattr(error, "cell_line", 0)
    return "".join(code.split("\n")[at - 1 : at]).strip() if at > 0 else ""


def _merit(outcome: Outcome) -> tuple[bool, bool]:
    """Passed or, failing that, a more telling failure than «still to do»."""
    return not outcome.failure, not (outcome.failure and outcome.failure.esito == TO_DO)
