"""Says why an answer fails: a known mistake, else one edit, else which trials it passes."""

from corso.controlli.causes import causes
from corso.controlli.failure import LEFT_OVER, TO_DO, rests_on

from ...course.lesson import Cell, Exercise
from ...io.italian import quoted
from ..result import Outcome, Result
from ..submission.repair import Work
from .mending import mends
from .verdicts import Examination, Plan

MOST_NAMED = 3


def diagnose(exam: Examination, outcomes: dict[str, Outcome], plan: Plan, result: Result) -> None:
    answered = [e for name, e in exam.work.notebook.exercises.items() if name in exam.work.answers]
    for exercise in answered:
        tried = {check.name: outcomes[check.name].trials for check in exercise.checks}
        known = exam.lesson.studies.get(exercise.name, {}).get("mistakes", [])
        is_whole = not any(outcomes[check].is_final for check in tried)
        for check, cause in causes(tried, known if is_whole else []).items():
            if failure := outcomes[check].failure:
                failure.causa = cause
    edits = mends(exam, outcomes, plan)
    for exercise in answered:
        failures = {c.name: f for c in exercise.checks if (f := outcomes[c.name].failure)}
        if edit := edits.get(exercise.name):
            result.slips[exercise.name] = {"line": edit.line, "slip": edit.slip}
        elif not any(failure.causa for failure in failures.values()):
            lost = [_observed(check) for check in exercise.checks if check.name in failures]
            related = [outcomes[c.name] for c in exercise.checks if _observed(c) in lost]
            inherited = _inherited(exam.work, exercise, outcomes) if failures else ""
            text = f"{inherited} {_contrast(related)}".strip()
            result.contrasts |= {exercise.name: text} if text else {}
        for failure in failures.values():
            failure.causa = "" if edit else failure.causa
            if failure.esito == TO_DO:
                failure.esito, failure.dettaglio = _unfinished(exam.work, exercise), ""


def _observed(check: Cell) -> list[str]:
    """Trials can be set against each other only if they observe the same thing."""
    return [line for line in check.full.split("\n") if "Prove(" in line] or [check.name]


def _inherited(work: Work, exercise: Exercise, outcomes: dict[str, Outcome]) -> str:
    for other in [] if exercise.lends_tools else work.rests_on(exercise):
        failures = filter(None, (outcomes[check.name].failure for check in other.checks))
        if other.name in work.answers and any(each.esito != TO_DO for each in failures):
            return f"Il tuo codice usa «{other.title}», che non supera i controlli: parti da lì."
    return ""


def _contrast(outcomes: list[Outcome]) -> str:
    trials = [trial for outcome in outcomes for trial in outcome.trials if not trial.is_to_do]
    wrong = list(dict.fromkeys(trial.name for trial in trials if trial.failure))
    right = list(dict.fromkeys(trial.name for trial in trials if trial.name not in wrong))
    if not (wrong and right):
        return ""
    return (
        f"Il tuo codice supera {_some(right)}, ma non {_some(wrong)}: "
        "l'errore sta in ciò che distingue questi casi."
    )


def _some(trials: list[str]) -> str:
    return quoted(trials[:MOST_NAMED]) + " e altre prove" * (len(trials) > MOST_NAMED)


def _unfinished(work: Work, exercise: Exercise) -> str:
    """Why an answer that was begun still reaches a `raise NotImplementedError`."""
    if "NotImplementedError" in work.texts[exercise.name]:
        return LEFT_OVER
    for other in work.rests_on(exercise):
        if "NotImplementedError" in work.texts.get(other.name, other.cell.blank):
            return rests_on(other.title)
    return TO_DO
