"""Runs the student's cells in their process, and the master's checks in this one."""

import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from types import CodeType

from corso.controlli.failure import TO_DO, ControlloFallito, explain

from ..lesson import Exercise, Lesson, solved
from ..limits import Limits
from .names import names
from .repair import Step
from .session import Session, Stopped
from .stand_in import Namespace

Verdicts = dict[str, ControlloFallito | None]
SOLVER_NAMES = re.compile(r"sklearn|statsmodels|optimize")
DELEGATED = "il calcolo è affidato a una libreria, mentre l'esercizio chiede di scriverlo"
# Once something has run out of time, what resembles it gets this share of the limit.
SECOND_CHANCE = 0.1


class Judge:
    def __init__(
        self, lesson: Lesson, steps: list[Step], limits: Limits, readable: list[str] | None
    ) -> None:
        self.lesson, self.steps, self.limits, self.readable = lesson, steps, limits, readable
        self.code = "\n".join(step.code or "" for step in steps)
        self.time_left = limits.secondi_totali
        self.impatient_with: set[str] = set()
        self.fatal_cells: set[str] = set()
        self.final_checks: set[str] = set()
        self.cell_errors: dict[str, str] = {}
        self.concerns: dict[str, str] = {}

    def grade(self) -> Verdicts:
        """Runs every check in full. Values that come back then are never shown, as they could
        hold hidden data; a new process, which has seen none, repeats the visible part of what
        failed."""
        full = {c.name: c.source for e in self.lesson.exercises.values() for c in e.checks}
        verdicts = {
            name: failure and replace(failure, dettaglio="")
            for name, failure in self._sitting(full).items()
        }
        visible = {
            name: solved(full[name])
            for name, failure in verdicts.items()
            if failure and failure.esito != TO_DO and name not in self.final_checks
        }
        visible = {name: code for name, code in visible.items() if re.search(r"^\w", code, re.M)}
        if visible:
            verdicts |= {name: fail for name, fail in self._sitting(visible).items() if fail}
        return verdicts

    def _sitting(self, sources: dict[str, str]) -> Verdicts:
        """Checks each exercise where its checks stand and, if it fails, again at the end:
        students run cells out of order."""
        self.done: list[Step] = []
        self._new_session()
        verdicts: dict[str, Verdicts] = {}
        too_early = []
        try:
            for step in self.steps:
                if step.code is None:
                    verdicts[step.exercise] = self._exercise(step.exercise, sources)
                elif isinstance(self._cell(step), NameError):
                    too_early.append(step)
            for step in too_early:
                self._cell(step)
            for name, first in verdicts.items():
                failed = [check for check, failure in first.items() if failure]
                more_code = bool(too_early) or _continues(self.steps, name)
                if failed and more_code and self.final_checks.isdisjoint(failed):
                    verdicts[name] = max(first, self._exercise(name, sources), key=_merit)
        finally:
            self.session.close()
        return {check: verdict for each in verdicts.values() for check, verdict in each.items()}

    def _cell(self, step: Step) -> BaseException | None:
        code = step.code or ""
        if code in self.fatal_cells:
            return None
        error = self._timed(lambda: self.session.ask("run", code), step.exercise)
        if self.session.alive:
            self.done.append(step)
        else:
            self.fatal_cells.add(code)
        if isinstance(error, Stopped):
            self.concerns.setdefault(step.exercise, f"Una cella {error}.")
            self.cell_errors[step.exercise] = f"La cella {error}."
        elif error and not isinstance(error, NotImplementedError):
            self.cell_errors[step.exercise] = str(replace(explain(error), dettaglio=""))
        elif not error:
            self.cell_errors.pop(step.exercise, None)
        return error

    def _exercise(self, name: str, sources: dict[str, str]) -> Verdicts:
        exercise = self.lesson.exercises[name]
        wanted = [check.name for check in exercise.checks if check.name in sources]
        return {check: self._check(exercise, check, sources[check]) for check in wanted}

    def _check(self, exercise: Exercise, name: str, source: str) -> ControlloFallito | None:
        def run() -> None:
            self.session.used_solver = False
            self.session.watch = exercise.own_work and bool(SOLVER_NAMES.search(self.code))
            with warnings.catch_warnings(action="ignore"), redirect_stdout(None):
                exec(_compiled(source), Namespace(self.session.ask, self.lesson))

        error = self._timed(run, exercise.name)
        self.session.watch = False
        if isinstance(error, Stopped):
            self.final_checks.add(name)
            self.concerns.setdefault(exercise.name, f"Il codice di «{exercise.name}» {error}.")
            return ControlloFallito(f"Il tuo codice {error}.")
        if self.session.used_solver:
            self.final_checks.add(name)
            self.concerns.setdefault(exercise.name, f"In «{exercise.name}» {DELEGATED}.")
            return ControlloFallito("La soluzione non è ammessa.", DELEGATED)
        return explain(error) if error else None

    def _timed(self, action: Callable[[], object], topic: str) -> BaseException | None:
        if self.time_left <= 0:
            return Stopped(f"supera i {self.limits.secondi_totali:g} s concessi al notebook")
        if not self.session.alive:
            self._recover()
        share = SECOND_CHANCE if topic in self.impatient_with else 1
        self.session.allow(self.limits.secondi * share)
        try:
            action()
        except (Stopped, Exception) as error:
            if isinstance(error, Stopped):
                self.impatient_with.add(topic)
            if isinstance(error, Stopped | MemoryError):
                self.session.drop_if_full()
            return error
        finally:
            self.time_left -= self.session.spent
        return None

    def _recover(self) -> None:
        """Brings a new process to where the dead one was."""
        self.session.close()
        self._new_session()
        replay, self.done = self.done, []
        for step in replay:
            self._cell(step)

    def _new_session(self) -> None:
        self.session = Session(self.limits, self.readable, self.code)


def _continues(steps: list[Step], exercise: str) -> bool:
    """Whether any code after an exercise's checks could be part of its answer."""
    at = steps.index(Step(None, exercise))
    earlier = [names(step.code) for step in steps[:at] if step.code]
    missing = {name for _, read in earlier for name in read}
    missing -= {name for bound, _ in earlier for name in bound}
    return any(
        step.exercise in ("", exercise) or missing & names(step.code)[0]
        for step in steps[at:]
        if step.code
    )


def _merit(verdicts: Verdicts) -> tuple[int, int]:
    """More checks passed, or failing that a more telling failure than «still to do»."""
    failures = [failure for failure in verdicts.values() if failure]
    return -len(failures), -sum(failure.esito == TO_DO for failure in failures)


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<controllo>", "exec")
