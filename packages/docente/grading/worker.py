"""One submission, from its files to its result. Runs in a worker process."""

from dataclasses import asdict
from pathlib import Path

from corso.controlli.failure import TO_DO, ControlloFallito

from .. import UserError
from ..course.lesson import Exercise, Lesson, Notebook
from ..course.settings import Limits
from ..io import files, markup
from . import autograded
from .execution.calibration import calibrate
from .execution.diagnosis import diagnose
from .execution.verdicts import Examination, Plan
from .result import INTERNAL_ERROR, Graded, Outcome, Result
from .submission import identity, reading, repair
from .submission.identity import Signed
from .submission.reading import Submitted, Upload
from .submission.repair import Work

# The files handed in, or the answers to put in a blank copy of the lesson.
Place = Signed | Path | dict[str, str]
_plans: dict[tuple[str, str], Plan] = {}


def grade(lesson: Lesson, place: Place, limits: Limits, course: Path | None) -> Graded:
    try:
        return _graded(lesson, place, limits, course, False)
    except UserError:
        raise
    except Exception as error:
        # Whatever one submission does, the others are graded.
        return Graded(Result(unreadable=f"{INTERNAL_ERROR} ({type(error).__name__})."))


def trace(lesson: Lesson, place: Place, limits: Limits, course: Path | None) -> Graded:
    """Also notes the values that each check handles."""
    return _graded(lesson, place, limits, course, True)


def _graded(
    lesson: Lesson, place: Place, limits: Limits, course: Path | None, trace: bool
) -> Graded:
    # Nothing is graded until the model answers have passed: a broken check would fail everyone.
    plans = [plan_of(lesson, notebook, limits, course) for notebook in lesson.notebooks]
    graded, upload = Graded(Result()), Upload()
    place, identities = (
        (place.folder, place.identities) if isinstance(place, Signed) else (place, [])
    )
    try:
        if isinstance(place, Path):
            upload = reading.read(place, limits.consegna_mb)
            graded.result.documents = upload.documents(list(lesson.files))
            works = repair.choose(lesson, upload)
        else:
            works = [repair.with_answers(notebook, place) for notebook in lesson.notebooks]
    except UserError as problem:
        graded.result.unreadable = str(problem)
        return graded
    for work, plan in zip(works, plans, strict=True):
        if work.notebook.seed_name:
            identity.settle(work, lesson.salt, identities)
        _examine(Examination(lesson, work, limits, course, trace), plan, graded)
    _collect_answers(works, upload, graded.result)
    for work in works:
        text = autograded.notebook(work, graded.result, limits.output_kb)
        graded.notebooks[work.notebook.name] = text
    return graded


def plan_of(lesson: Lesson, notebook: Notebook, limits: Limits, course: Path | None) -> Plan:
    key = lesson.fingerprint, notebook.name
    if key not in _plans:
        _plans[key] = calibrate(lesson, notebook, limits, course)
    return _plans[key]


def _examine(exam: Examination, plan: Plan, graded: Graded) -> None:
    work, result, notebook = exam.work, graded.result, exam.work.notebook
    outcomes = dict.fromkeys(notebook.checks, Outcome(ControlloFallito(TO_DO)))
    if work.is_missing and notebook.exercises:
        result.concerns.append(f"Nella consegna manca il notebook «{notebook.name}.ipynb».")
    elif outcomes:
        outcomes = exam.verdicts(plan)
        if not exam.trace:
            diagnose(exam, outcomes, plan, result)
    doubts: dict[str, str] = {}
    for name, outcome in outcomes.items():
        result.points[name] = exam.points(name, outcome, plan)
        if outcome.failure:
            result.failures[name] = asdict(outcome.failure)
        if outcome.doubt and notebook.checks[name].points:
            exercise = notebook.owner[name].name
            doubts.setdefault(exercise, f"I punti di «{exercise}» sono in dubbio: {outcome.doubt}.")
    result.doubts += [*work.doubts, *doubts.values()]
    result.concerns += exam.findings.concerns.values()
    result.repairs += work.repairs
    if lines := list(exam.findings.skipped_lines):
        others = " e altre" * (len(lines) > 5)
        result.repairs.append(
            f"Righe saltate, perché qui non si eseguono: {', '.join(lines[:5])}{others}."
        )
    result.cell_errors |= exam.findings.cell_errors
    graded.outcomes |= outcomes
    graded.beside += [name for name in notebook.checks if name in plan.beside]


def _collect_answers(works: list[Work], upload: Upload, result: Result) -> None:
    """A question is left unanswered only if nothing in the submission could be its answer."""
    notes = [cell for work in works for cell in work.notes]
    result.notes_html = _html(notes)
    documents = [f"{n} ({files.digest([upload.files[n]])[:8]})" for n in result.documents]
    elsewhere = "\n\n".join([*(cell.text for cell in notes), *documents])
    for work in works:
        for name, exercise in work.notebook.exercises.items():
            if name in work.answers:
                result.answers[name] = work.texts[name]
                result.answers_html[name] = _html(work.answers[name], exercise)
                if exercise.by_hand and not exercise.is_code:
                    # «Vedi il PDF» is another answer when the PDF changes.
                    result.answers[name] = "\n\n".join([work.texts[name], *documents])
            elif not exercise.is_code and (elsewhere or (exercise.cell.is_task and work.answers)):
                result.answers[name], result.answers_html[name] = elsewhere, ""
    if not result.answers:
        result.concerns.append("Il notebook non contiene alcuna risposta.")


def _html(cells: list[Submitted], exercise: Exercise | None = None) -> str:
    def is_code(cell: Submitted) -> bool:
        return cell.kind == "code" or bool(exercise and exercise.checks)

    shown = (
        markup.code(c.text) if is_code(c) else markup.prose(c.text, c.attachments) for c in cells
    )
    return "".join(dict.fromkeys(shown))
