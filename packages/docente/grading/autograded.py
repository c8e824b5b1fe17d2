"""What the Formgrader shows: statements, checks and the student's cells, made inert."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .. import markup
from ..lesson import Cell, Lesson, grade_id, notebook_text, source
from .reading import Submitted
from .repair import Work
from .result import Result

BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


def notebook(lesson: Lesson, work: Work, result: Result, output_kb: int) -> str:
    cells = [
        cell | {"id": str(i)} for i, cell in enumerate(_cells(lesson, work, result, output_kb))
    ]
    return notebook_text(cells, lesson.metadata)


def _cells(lesson: Lesson, work: Work, result: Result, output_kb: int) -> Iterator[Cell]:
    def spare(after: str) -> Iterator[Cell]:
        for cell in work.spare.get(after, []):
            if cell.kind == "code":
                yield _code(cell.text, _saved_outputs([cell], output_kb))
            else:
                yield _html(markup.prose(cell.text, cell.attachments))

    yield _html(markup.prose("\n\n".join([f"**Stato: {result.status}**", *result.notes])))
    yield from spare("")
    for given, following in pairwise([*lesson.released, {"metadata": {}}]):
        name = grade_id(given)
        exercise, kept = lesson.exercises.get(name), {"metadata": given["metadata"]}
        if name in result.checks:
            failure = result.failure(name)
            yield _code(source(given), [_text(str(failure or "Superato."), bool(failure))]) | kept
        elif exercise and name in result.answers and exercise.is_code:
            yield _code(result.answers[name], _saved_outputs(work.answers[name], output_kb)) | kept
        elif exercise and name in result.answers:
            yield _html(result.answers_html[name]) | kept
            guide = lesson.model_answers[name]
            yield _html(
                f"<blockquote><h4>Traccia per chi corregge</h4>{markup.prose(guide)}</blockquote>"
            )
        elif name or grade_id(following) in lesson.exercises:
            yield given
        if exercise:
            yield from spare(name)


def _html(inert: str) -> Cell:
    """One line of HTML, which the Formgrader's Markdown and MathJax both leave alone."""
    text = re.sub(r"[\n\r$\\]", lambda match: f"&#{ord(match[0])};", inert)
    return {
        "cell_type": "markdown",
        "metadata": {},
        "source": f'<div class="tex2jax_ignore">{text}</div>',
    }


def _code(text: str, outputs: list[Cell]) -> Cell:
    cell: Cell = {"cell_type": "code", "metadata": {}, "execution_count": None}
    return cell | {"source": text, "outputs": outputs}


def _text(text: str, failed: bool = False) -> Cell:
    if failed:
        error = {"output_type": "error", "ename": "ControlloFallito", "evalue": ""}
        return error | {"traceback": text.splitlines()}
    return {"output_type": "stream", "name": "stdout", "text": text}


def _saved_outputs(cells: list[Submitted], output_kb: int) -> list[Cell]:
    """Of what the student's own run showed, only plain text and PNG pictures."""
    kept: list[Cell] = []
    room = int(output_kb * 1024)
    for output in (output for cell in cells for output in cell.outputs[:100]):
        try:
            data: dict[str, Any] = output.get("data", {})
            picture = "".join(data.get("image/png", ""))
            text = "".join(output.get("text") or data.get("text/plain", ""))
        except (AttributeError, TypeError):
            continue
        if len(picture) <= room and BASE64.fullmatch(picture):
            shown = {"image/png": picture}
            kept.append({"output_type": "display_data", "metadata": {}, "data": shown})
            room -= len(picture)
        elif text := text[:room]:
            kept.append(_text(text))
            room -= len(text)
    return kept
