"""One submission, from its files to its result. Runs in a worker process."""

from dataclasses import asdict
from functools import cache
from pathlib import Path

from .. import UserError, markup
from ..lesson import Cell, Lesson
from ..limits import Limits
from . import autograded, reading, repair, sandbox
from .judge import Judge
from .result import Result

readable_paths = cache(sandbox.readable_paths)


def grade(
    lesson: Lesson, place: Path | list[Cell], limits: Limits, course: Path | None
) -> tuple[Result, str]:
    """The result and, unless the submission is unreadable, the autograded notebook."""
    try:
        if isinstance(place, Path):
            work = repair.choose(lesson, place, limits.consegna_mb)
        else:
            work = repair.repair(lesson, reading.from_cells(place))
    except UserError as problem:
        return Result(unreadable=str(problem)), ""
    confined = limits.isolamento and sandbox.available()
    judge = Judge(lesson, work.steps, limits, readable_paths(course) if confined else None)
    verdicts = judge.grade()
    blank = [] if work.answers else ["Il notebook non contiene alcuna risposta."]
    result = Result(
        repairs=work.repairs,
        concerns=list(dict.fromkeys(work.doubts + blank + list(judge.concerns.values()))),
        doubtful=bool(work.doubts),
        checks={name: asdict(failure) if failure else None for name, failure in verdicts.items()},
        answers=work.texts,
        cell_errors=judge.cell_errors,
    )
    for name, cells in work.answers.items():
        result.answers_html[name] = (
            markup.code(result.answers[name])
            if lesson.exercises[name].is_code
            else "".join(dict.fromkeys(markup.prose(c.text, c.attachments) for c in cells))
        )
    return result, autograded.notebook(lesson, work, result, limits.output_kb)
