"""The instructor's marks and decisions: from the marking page's files, or one at a time."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import UserError
from ..course.settings import IGNORE
from ..io.italian import number
from .register import Register, Standing

# In place of a question's name: the submission as a whole.
WHOLE = "*"
LARGEST_MB = 50


@dataclass
class Given:
    """One line of the page's file."""

    owner: str
    question: str
    # Of the answer that was on the page, and the points and comment that it had then.
    digest: str
    base: list[Any]
    points: float | None
    comment: str
    items: list[dict[str, Any]]
    confirmed: bool
    browser: str
    time: float


def read(path: Path, lesson: str) -> list[Given]:
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise UserError(f"{path} supera il limite di {LARGEST_MB} MB.")
    try:
        saved = json.loads(path.read_bytes())
        if saved["lesson"] != lesson:
            raise UserError(f"{path} contiene i voti di {saved['lesson']}, non di {lesson}.")
        return [
            Given(
                str(each["owner"]),
                str(each["question"]),
                str(each["digest"]),
                list(each["base"]),
                None if each["points"] is None else float(each["points"]),
                str(each["comment"]).strip(),
                [_item(**item) for item in each["items"]],
                each["confirmed"] is True,
                str(each["browser"]),
                float(each["time"]),
            )
            for each in saved["marks"]
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(
            f"{path} non è un file di voti: serve quello scaricato con «Salva i voti» dalla pagina."
        ) from error


def _item(text: str, points: float, chosen: bool) -> dict[str, Any]:
    is_good = bool(chosen) == (points > 0)
    return {"text": str(text), "points": float(points), "chosen": bool(chosen), "good": is_good}


def current(register: Register, owner: str, question: str) -> list[Any]:
    """The points and the comment that the instructor has given."""
    if question == WHOLE:
        return [register.record(owner).override, ""]
    grade, comment = (register.rows(owner, kind)[question] for kind in ("grades", "comments"))
    return [grade.manual_score, (comment.manual_comment or "").strip()]


def apply(register: Register, standing: Standing | None, given: Given) -> bool:
    """Says whether anything changed. A mark that cannot be taken raises, with the reason."""
    lesson, question = register.lesson, given.question
    exercise = lesson.exercises.get(question)
    if not standing or not (question == WHOLE or (exercise and exercise.by_hand)):
        raise UserError("questa consegna o questa domanda non c'è più")
    if not standing.result:
        raise UserError("la consegna è da correggere: esegui «docente correggi» e ripeti")
    result, record = standing.result, register.record(given.owner)
    if given.digest != (result.answer_digest(question) if exercise else result.digest):
        raise UserError("la risposta è cambiata dopo che è stata valutata")
    most = exercise.cell.points or 0 if exercise else lesson.points
    if given.points is not None and not 0 <= given.points <= most:
        raise UserError(f"{number(given.points)} non è un voto tra 0 e {number(most)}")
    now, last = current(register, given.owner, question), record.markings.get(question, {})
    is_from_here = last.get("browser") == given.browser and [last["points"], last["comment"]] == now
    if last.get("browser") == given.browser and last["time"] == given.time:
        return False
    is_older = is_from_here and last["time"] > given.time
    if now != [given.points, given.comment] and (
        is_older or not (is_from_here or now == given.base)
    ):
        raise UserError(
            f"nel registro c'è un voto più recente o diverso, che resta: {_shown(*now)}, "
            f"contro {_shown(given.points, given.comment)}"
        )
    if exercise:
        grade = register.rows(given.owner, "grades")[question]
        grade.manual_score = given.points
        grade.needs_manual_grade = given.points is None
        register.rows(given.owner, "comments")[question].manual_comment = given.comment or None
    else:
        override(register, standing, given.owner, given.points)
        if given.confirmed:
            confirm(register, standing, given.owner)
    record.markings[question] = {
        key: getattr(given, key) for key in ("points", "comment", "items", "browser", "time")
    }
    register.commit(given.owner)
    return True


def _shown(points: float | None, comment: str) -> str:
    return (number(points) or "nessun voto") + f" («{comment[:60]}»)" * bool(comment)


def override(register: Register, standing: Standing, student: str, mark: float | None) -> None:
    record = register.record(student)
    record.override, record.override_for = mark, standing.result.digest if standing.result else ""


def confirm(register: Register, standing: Standing, student: str) -> None:
    """Lifts a hold: the points stand as they are, and lateness that has no rule costs nothing."""
    register.set_flag(standing.owner, False)
    for name, grade in register.rows(standing.owner, "grades").items():
        if name in register.lesson.checks and grade.manual_score is not None:
            grade.needs_manual_grade = False
    if standing.score.lacks_rule:
        register.record(student).late = IGNORE
