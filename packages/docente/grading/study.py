"""Tries an exercise's checks on its example answers. Runs in a worker process."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from corso.controlli.causes import Mistake, by_key, causes
from corso.controlli.trials import Trial

from ..course import examples, names
from ..course.examples import Example
from ..course.lesson import Cell, Exercise, Json, Lesson
from ..course.settings import Limits
from ..io.italian import quoted
from .execution import judge
from .execution.verdicts import Examination, details_digest
from .execution.workshop import Workshop
from .result import Outcome
from .submission.repair import with_answers
from .worker import plan_of

Outcomes = dict[str, Outcome]


@contextmanager
def at_the_model(
    lesson: Lesson, name: str, limits: Limits, course: Path | None, seconds: float = math.inf
) -> Iterator[Workshop]:
    (notebook,) = (each for each in lesson.notebooks if name in each.exercises)
    plan, exercise = plan_of(lesson, notebook, limits, course), notebook.exercises[name]
    exam = Examination(lesson, with_answers(notebook, notebook.model_answers), limits, course)
    others = [example.code for example in examples.of(lesson, name)]
    exam.room = replace(exam.room, code="\n".join([exam.room.code, *others]))
    workshop = Workshop.of(exam, plan, seconds, math.inf)
    workshop.beside = any(check.name in plan.beside for check in exercise.checks)
    with judge.desk(lesson):
        for _ in workshop.visit({exercise}):
            yield workshop


def study(lesson: Lesson, name: str, limits: Limits, course: Path | None) -> Json:
    """What the student's notebook and the diagnosis need to know of an exercise."""
    exercise, given = lesson.exercises[name], examples.of(lesson, name)
    with at_the_model(lesson, name, limits, course) as workshop:
        visible = {check.name: workshop.plan.visible[check.name] for check in exercise.checks}
        shown, whole = {}, {}
        for check in exercise.checks:
            if check.uses_kit and check.name not in workshop.plan.beside:
                workshop.beside, beside = False, workshop.beside
                shown[check.name] = by_key(workshop.run_check(check, visible[check.name]).trials)
                whole[check.name] = workshop.run_check(check, check.full).trials
                workshop.beside = beside
        tried = {example: _tried(workshop, exercise, example) for example in given}
    mistakes = [_mistake(exercise, e, found) for e, found in tried.items() if not e.is_right]
    return {
        "visible": visible,
        "shown": {check: list(trials) for check, trials in shown.items()},
        "hidden": sum(
            len(whole.get(check.name, [])) - len(shown.get(check.name, [])) or _asserts(check)
            for check in exercise.checks
        ),
        "mistakes": mistakes,
        "foreseen": sorted({each for found in tried.values() for each in _details(found, shown)}),
        "notices": [text for each in tried.items() if (text := _notice(*each, mistakes))],
    }


def _asserts(check: Cell) -> int:
    """How many hidden trials a check makes when they have no names."""
    if names.statements(check.full) == () or check.full.rstrip() == check.solved:
        return 0
    return max(check.full.count("assert") - check.solved.count("assert"), int(not check.uses_kit))


def _tried(workshop: Workshop, exercise: Exercise, example: Example) -> Outcomes:
    workshop.define(names.python(exercise.cell.solved))
    if not (example.code and workshop.define(names.python(example.code))):
        return {}
    return {check.name: workshop.run_check(check, check.full) for check in exercise.checks}


def _mistake(exercise: Exercise, example: Example, outcomes: Outcomes) -> Mistake:
    failed = [check for check, outcome in outcomes.items() if outcome.failure]
    signs = {
        check.name: {k: t.sign for k, t in by_key(outcomes[check.name].trials).items() if t.sign}
        for check in exercise.related(failed)
    }
    return {"cause": example.cause, "signs": signs}


def _details(outcomes: Outcomes, shown: dict[str, dict[str, Trial]]) -> Iterator[str]:
    """A digest of what each check says, if it fails first on a visible trial."""
    for check, outcome in outcomes.items():
        failed = [(key, t.failure) for key, t in by_key(outcome.trials).items() if t.failure]
        if failed and failed[0][0] in shown.get(check, {}):
            yield details_digest(failed[0][1])


def _notice(example: Example, outcomes: Outcomes, known: list[Mistake]) -> str:
    failures = {check: each.failure for check, each in outcomes.items() if each.failure}
    if not outcomes:
        return f"{example.place} non si può eseguire, o modifica un testo che non c'è."
    if example.is_right:
        return f"{example.place} è giusta, ma non supera {quoted(failures)}." if failures else ""
    if not failures:
        return f"{example.place} è sbagliata, ma supera tutti i controlli."
    found = causes({check: each.trials for check, each in outcomes.items()}, known)
    said = {found.get(check, failure.causa) for check, failure in failures.items()}
    if example.cause and example.cause not in said:
        return f"i controlli non distinguono da altri errori {example.place}."
    return ""
