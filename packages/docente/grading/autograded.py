"""What the Formgrader shows: statements, checks and the student's cells, made inert."""

import re
from collections.abc import Iterator
from typing import Any

from ..course.lesson import Json, notebook_text
from ..io import markup
from .result import Result
from .submission.reading import Submitted
from .submission.repair import Work

BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


def notebook(work: Work, result: Result, output_kb: int) -> str:
    cells = [cell | {"id": str(i)} for i, cell in enumerate(_cells(work, result, output_kb))]
    return notebook_text(cells, work.notebook.metadata)


def _cells(work: Work, result: Result, output_kb: int) -> Iterator[Json]:
    def spare(after: str) -> Iterator[Json]:
        for cell in work.spare.get(after, []):
            if cell.kind == "code":
                yield _code(cell.text, _saved_outputs([cell], output_kb))
            else:
                yield _html(markup.prose(cell.text, cell.attachments))

    yield _html(markup.prose("\n\n".join([f"**Stato: {result.status}**", *result.notes])))
    yield from spare("")
    cells = work.notebook.cells
    for given, following in zip(cells, [*cells[1:], None], strict=True):
        name, kept = given.name, {"metadata": given.released["metadata"]}
        if given.is_check:
            failure = result.failure(name)
            yield _code(given.blank, [_text(str(failure or "Superato."), bool(failure))]) | kept
        elif given.is_answer and name in work.answers and given.is_code:
            yield _code(result.answers[name], _saved_outputs(work.answers[name], output_kb)) | kept
        elif given.is_answer and name in result.answers and not given.is_code:
            yield _html(result.answers_html[name]) | kept
            guide = markup.prose(given.solved, given.attachments)
            yield _html(f"<blockquote><h4>Traccia per chi corregge</h4>{guide}</blockquote>")
        elif name or (following and following.is_answer):
            yield given.released | ({"source": given.solved} if given.is_task else {})
        if name in work.notebook.exercises:
            yield from spare(name)


def _html(inert: str) -> Json:
    """One line of HTML, which the Formgrader's Markdown and MathJax both leave alone."""
    text = re.sub(r"[\n\r$\\]", lambda match: f"&#{ord(match[0])};", inert)
    return {
        "cell_type": "markdown",
        "metadata": {},
        "source": f'<div class="tex2jax_ignore">{text}</div>',
    }


def _code(text: str, outputs: list[Json]) -> Json:
    cell: Json = {"cell_type": "code", "metadata": {}, "execution_count": None}
    return cell | {"source": text, "outputs": outputs}


def _text(text: str, failed: bool = False) -> Json:
    if failed:
        error = {"output_type": "error", "ename": "ControlloFallito", "evalue": ""}
        return error | {"traceback": text.splitlines()}
    return {"output_type": "stream", "name": "stdout", "text": text}


def _saved_outputs(cells: list[Submitted], output_kb: int) -> list[Json]:
    """Of what the student's own run showed, only plain text and PNG pictures."""
    kept: list[Json] = []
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
