"""From the masters to the students' notebooks, the solved ones and the gradebook."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from corso.quaderno.screen import FAILURE

from .. import UserError
from ..course import master
from ..course.folder import PACKAGE, STUDIES, Course
from ..course.lesson import Lesson, grade_id, text_digest
from ..grading import fingerprint, own_code
from ..grading.pool import Job
from ..grading.result import Graded
from ..io import files
from ..io.italian import number, quoted
from ..io.output import Output
from ..results import gradebook
from . import samples, versions

# In a solved notebook's metadata: a digest of all that it was made from, and what was noticed.
STAMP, NOTICES = "impronta", "avvisi"


@dataclass
class Generated:
    redone: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def generate(course: Course, lessons: list[Lesson]) -> Generated:
    """A solved notebook with today's stamp is the proof that a lesson has passed its trial."""
    stale = [lesson for lesson in lessons if is_stale(course, lesson)]
    notices = _trial(course, stale)
    _study(course, stale)
    for lesson in filter(lambda lesson: lesson.is_personal, stale):
        samples.prove(course, lesson)
    versions_solved = [(each, versions.solved(each, n)) for each in stale for n in each.notebooks]
    runs = list(versions.executed(versions_solved))
    solved = {lesson: [runs.pop(0) for _ in lesson.notebooks] for lesson in stale}
    for lesson, notebooks in solved.items():
        notices[lesson] += _errors(lesson, notebooks)
        if strays := lesson.examples.keys() - lesson.model_answers.keys():
            notices[lesson].append(
                f"{master.EXAMPLES} nomina {quoted(sorted(strays))}, che non c'è."
            )
        notices[lesson] += [text for each in lesson.studies.values() for text in each["notices"]]
    done = Generated([lesson.name for lesson in stale])
    with gradebook.opened(course) as book:
        for lesson in lessons:
            gradebook.record_lesson(book, lesson)
    for lesson in lessons:
        kept = _release(course, lesson)
        if lesson in solved:
            for notebook in solved[lesson]:
                notebook.metadata[STAMP] = _stamp(lesson)
            solved[lesson][0].metadata.update({NOTICES: notices[lesson]} if notices[lesson] else {})
            contents = versions.with_files(lesson, solved[lesson])
            write_solved(course, lesson.name, contents | _studies_file(lesson))
        done.notices += [
            f"{lesson.name}: {text}" for text in _metadata(course, lesson)[0].get(NOTICES, [])
        ]
        done.notices += [
            f"{path.relative_to(course.root)} contiene il lavoro di qualcuno, e resta com'è. Agli "
            "studenti va comunque la versione da svolgere: per riaverla qui, sposta quel file."
            for path in kept
        ]
    _remove_deleted(course, done)
    return done


def is_stale(course: Course, lesson: Lesson) -> bool:
    stamps = {each.get(STAMP) for each in _metadata(course, lesson)}
    return stamps != {_stamp(lesson)} or bool(_unstudied(lesson))


def _unstudied(lesson: Lesson) -> list[str]:
    return [
        name
        for notebook in lesson.notebooks
        for name, exercise in notebook.exercises.items()
        if exercise.checks
        and (notebook.imports_kit or lesson.examples.get(name))
        and lesson.studies.get(name, {}).get("engine") != _references()
    ]


def _study(course: Course, lessons: list[Lesson]) -> None:
    jobs: list[Job] = [(lesson, name) for lesson in lessons for name in _unstudied(lesson)]
    studies = own_code.results(course, jobs, "study.study")
    for (lesson, name), study in zip(jobs, studies, strict=True):
        lesson.studies[name] = {"basis": lesson.basis(name), "engine": _references(), **study}


def _studies_file(lesson: Lesson) -> dict[str, bytes]:
    """An exercise a line, so that a change to one shows as such."""
    lines = [
        f"{json.dumps(name)}: {json.dumps(study, ensure_ascii=False)}"
        for name, study in sorted(lesson.studies.items())
    ]
    return {STUDIES: ("{\n" + ",\n".join(lines) + "\n}\n").encode()} if lines else {}


@cache
def _references() -> str:
    """Of the code that gives a study's values."""
    folders = ("corso/controlli", "corso/dati", "regressione/esercizi")
    found = [path for folder in folders for path in sorted((PACKAGE.parent / folder).glob("*.*"))]
    paths = [path for path in found if path.suffix != ".md"]
    return files.digest(map(fingerprint.substance, paths))[:16]


def _metadata(course: Course, lesson: Lesson) -> list[dict[str, Any]]:
    paths = [course.folder("solution", lesson.name, f"{n.name}.ipynb") for n in lesson.notebooks]
    return [files.read_json(path, {}).get("metadata", {}) for path in paths]


def _stamp(lesson: Lesson) -> str:
    texts = [
        text for n in lesson.notebooks for cell in n.cells for text in (cell.solved, cell.blank)
    ]
    return files.digest(
        [lesson.fingerprint, _kit(), *texts, *map(lesson.basis, lesson.exercises), *lesson.examples]
    )


@cache
def _kit() -> str:
    return files.digest(map(fingerprint.substance, versions.kit_files()))


def _output(course: Course, step: str, lesson: str) -> Output:
    def recognises(path: Path) -> bool:
        if path.suffix != ".ipynb":
            return True
        return (
            STAMP.encode() in path.read_bytes()
            if step == "solution"
            else master.is_as_released(path)
        )

    return Output(course.folder(step, lesson), course.state(step, f"{lesson}.json"), recognises)


def _release(course: Course, lesson: Lesson) -> list[Path]:
    texts = {text_digest(cell.blank) for notebook in lesson.notebooks for cell in notebook.cells}
    known = texts | course.released_cells(lesson.name)
    files.write_json(course.state("celle", f"{lesson.name}.json"), sorted(known))
    return _output(course, "release", lesson.name).fill(versions.for_students(lesson))


def write_solved(course: Course, lesson: str, contents: dict[str, bytes]) -> None:
    for name, data in contents.items():
        files.write(course.folder("solution", lesson, name), data)
    _output(course, "solution", lesson).fill(contents)


def _remove_deleted(course: Course, done: Generated) -> None:
    present = set(course.lesson_names())
    for step in ("release", "solution"):
        for folder in course.folder(step).glob("[!.]*/"):
            if folder.name not in present:
                before = len(list(folder.rglob("*")))
                _output(course, step, folder.name).fill({})
                done.removed += [folder.name] * (len(list(folder.rglob("*"))) < before)


def _trial(course: Course, lessons: list[Lesson]) -> dict[Lesson, list[str]]:
    """The model answers must pass every check, and the blank notebook none."""
    jobs: list[Job] = [(each, answers) for each in lessons for answers in (each.model_answers, {})]
    graded = own_code.results(course, jobs)
    return {
        each: _notices(each, graded[2 * at], graded[2 * at + 1]) for at, each in enumerate(lessons)
    }


def _notices(lesson: Lesson, model: Graded, blank: Graded) -> list[str]:
    if problem := model.result.unreadable or blank.result.unreadable:
        raise UserError(f"Non riesco a provare {lesson.name}. {problem}")
    free = [name for name, points in blank.result.points.items() if points]
    # Somebody else's assignment is graded as nbgrader would, whatever we think of it.
    if free and lesson.uses_kit:
        raise UserError(f"In {lesson.name} il notebook vuoto supera {quoted(free)}.")
    earned = model.result.points
    kinds = {
        "anche il notebook vuoto prende i punti di": free,
        "valgono 0 punti": [name for name, points in lesson.graded_cells.items() if not points],
        "girano accanto al codice dello studente, perché ne usano gli oggetti,": model.beside,
    }
    return [f"{what} {quoted(found)}." for what, found in kinds.items() if found] + [
        f"la soluzione prende {number(earned[name])} punti su {number(check.points)} in «{name}»."
        for name, check in lesson.checks.items()
        if earned[name] != check.points
    ]


def _errors(lesson: Lesson, notebooks: list[Any]) -> list[str]:
    found = []
    for cell in (cell for notebook in notebooks for cell in notebook.cells):
        is_meant = "raises-exception" in cell.metadata.get("tags", []) and not grade_id(cell)
        for output in cell.get("outputs", []):
            is_error = output.output_type == "error"
            why = (
                f"{output.ename}: {output.evalue}"
                if is_error
                else output.get("metadata", {}).get(FAILURE)
            )
            if why and not is_meant:
                opening = cell.source.removeprefix("%%lezione").strip().partition("\n")[0]
                found.append(f"la cella «{grade_id(cell) or opening}» dà errore ({why}).")
    if found and lesson.uses_kit:
        raise UserError(f"In {lesson.name} {found[0]}")
    return found
