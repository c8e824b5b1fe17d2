"""The page for marking by hand: one question across the class, offline."""

import base64
import hashlib
import mimetypes
from typing import Any

from markupsafe import Markup

from ..course.folder import Course
from ..course.lesson import Exercise
from ..grading.submission import reading
from ..io import files, markup
from . import feedback, rubric
from .hand_marks import WHOLE, current
from .pages import instructors_line, templates
from .register import Register, Standing

LARGEST_DOCUMENT_MB = 10
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def by_owner(standings: list[Standing]) -> dict[str, Standing]:
    """A group has one standing: that of a member whose mark is held, if there is one."""
    return {each.owner: each for each in sorted(standings, key=lambda each: len(each.score.holds))}


def works(standings: list[Standing]) -> list[Standing]:
    """A standing for each submission to look at, in an order that says nothing of names."""
    found = [each for each in by_owner(standings).values() if _is_held(each) or _questions(each)]
    return sorted(found, key=lambda each: files.digest([each.lesson.name, each.owner]))


def _is_held(each: Standing) -> bool:
    is_unreadable = bool(each.result and each.result.unreadable and not each.score.set_by)
    return bool(each.result and each.score.holds) or is_unreadable


def _questions(each: Standing) -> list[str]:
    answers = each.result.answers if each.result else {}
    return [name for name in answers if each.lesson.exercises[name].by_hand]


def render(register: Register, part: list[Standing], label: str) -> str:
    course, lesson = register.course, register.lesson
    questions = [
        _question(register, each, part) for each in lesson.exercises.values() if each.by_hand
    ]
    questions.append(_held(register, part))
    data = {
        "lesson": lesson.name,
        "course": files.digest([course.layout.course_id, str(course.root)])[:12],
        "label": label,
        "people": {each.owner: _person(course, each) for each in part},
        "questions": [question for question in questions if question["answers"]],
    }
    assert templates.loader
    script = templates.loader.get_source(templates, "marking.js")[0]
    signature = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = templates.get_template("marking.html")
    return template.render(lesson=lesson, data=data, script=Markup(script), signature=signature)


def _question(register: Register, exercise: Exercise, part: list[Standing]) -> dict[str, Any]:
    cell, answers = exercise.cell, []
    for each in part:
        if each.result and exercise.name in each.result.answers:
            entry, given = each.case.marks.cells[exercise.name], each.marking(exercise.name)
            chosen = [at for at, item in enumerate(given.get("items", [])) if item["chosen"]]
            answers.append(
                {
                    "owner": each.owner,
                    "html": each.result.answers_html[exercise.name],
                    "digest": each.result.answer_digest(exercise.name),
                    "base": current(register, each.owner, exercise.name),
                    "chosen": chosen if given.get("items") else None,
                    "isOpen": entry.points is None
                    or not 0 <= (entry.by_hand or 0) <= exercise.points,
                }
            )
    items = rubric.items(exercise)
    model = cell.without_scheme if items else cell.solved
    return {
        "name": exercise.name,
        "title": part[0].lesson.title_of(exercise),
        "maximum": cell.points,
        "statement": markup.prose(exercise.statement, links=True),
        "model": markup.code(model)
        if cell.is_code
        else markup.prose(model, cell.attachments, True),
        "items": [
            {"points": i.points, "text": i.text, "html": instructors_line(i.text)} for i in items
        ],
        "answers": answers,
    }


def _held(register: Register, part: list[Standing]) -> dict[str, Any]:
    answers = [
        {
            "owner": each.owner,
            "html": feedback.body(each),
            "digest": each.result.digest,
            "base": current(register, each.owner, WHOLE),
            "reasons": each.score.holds or each.result.notes,
            "total": each.score.total,
            "canConfirm": each.is_graded,
            "isOpen": True,
        }
        for each in part
        if each.result and _is_held(each)
    ]
    maximum = part[0].lesson.points
    return {
        "name": WHOLE,
        "title": "In sospeso",
        "maximum": maximum,
        "items": [],
        "answers": answers,
    }


def _person(course: Course, each: Standing) -> dict[str, Any]:
    assert each.result
    documents = []
    if each.result.documents:
        place = course.folder("submitted", each.owner, each.lesson.name)
        contents = reading.read(place, course.limits.consegna_mb).files
        for name in each.result.documents:
            data, kind = contents[name], mimetypes.guess_type(name)[0]
            fits = len(data) <= LARGEST_DOCUMENT_MB * 2**20
            content = base64.b64encode(data).decode() if fits else ""
            documents.append({"name": name, "picture": kind in PICTURES and kind, "data": content})
    return {"name": each.author, "notes": each.result.notes_html, "documents": documents}
