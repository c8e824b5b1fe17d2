"""Runs an exercise's visible trials on what the notebook now holds."""

import builtins
import traceback
from contextlib import nullcontext
from typing import Any

from ..controlli import ControlloFallito, libraries
from ..controlli.causes import causes
from ..controlli.failure import TO_DO, explain
from ..controlli.trials import Trial, recording
from . import stubs
from .illustrations import Stage
from .patience import TooSlow, at_most, close_figures

SECONDS = 20
SOURCE = "<controllo>"


class Checker:
    def __init__(self, plan: dict[str, Any], stage: Stage) -> None:
        self.exercises, self.stage, self.notebook = plan["exercises"], stage, stage.notebook

    def check(self, name: str) -> list[Trial]:
        exercise, tried, solvers = self.exercises[name], {}, set()
        if exercise["is_script"] and self.notebook.keys().isdisjoint(exercise["names"]):
            return [Trial(exercise["title"], ControlloFallito(TO_DO))]
        watch = libraries.watching(lambda: solvers.add(name))
        try:
            with at_most(SECONDS), watch if exercise["own_work"] else nullcontext():
                for check in exercise["checks"]:
                    tried[check["name"]] = self._trials(check)
        except TooSlow as failure:
            self.stage.endless += [self.notebook.get(each) for each in exercise["names"]]
            return [Trial("il tempo di calcolo", failure)]
        finally:
            close_figures()
        if solvers:
            return [Trial("la regola sulle librerie", libraries.refusal())]
        known = causes(tried, exercise["mistakes"])
        for check, trials in tried.items():
            for trial in trials:
                if trial.failure:
                    trial.failure = stubs.explained(trial.failure, name, self.exercises)
                    trial.failure.causa = known.get(check) or self._cause(trial.failure)
        return [trial for trials in tried.values() for trial in trials]

    def _trials(self, check: dict[str, Any]) -> list[Trial]:
        own = {name: value for name, value in self.notebook.items() if not hasattr(builtins, name)}
        scope = self.notebook if check["in_place"] else own | {"__name__": "__controllo__"}
        trials: list[Trial] = []
        try:
            with recording(trials):
                exec(compile(check["code"], SOURCE, "exec"), scope)
        except (Exception, SystemExit) as error:
            # After a failed trial, what else goes wrong follows from it.
            if not any(trial.failure for trial in trials):
                trials.append(Trial(check["title"], _outside_trials(error, check["code"])))
        return trials or [Trial(check["title"])]

    def _cause(self, failure: ControlloFallito) -> str:
        error = failure.__context__
        if isinstance(error, NameError) and error.name in self.stage:
            return f"«{error.name}» appartiene alle celle della lezione, non alla tua risposta"
        return failure.causa


def _outside_trials(error: BaseException, code: str) -> ControlloFallito:
    """A bare assertion says little, so its line is added."""
    failure = explain(error)
    failure.__context__ = failure.__context__ if failure is error else error
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == SOURCE and isinstance(error, AssertionError):
            line = code.split("\n")[(frame.lineno or 1) - 1].strip()
            failure.dettaglio = "\n".join(filter(None, [line, failure.dettaglio]))
    return failure
