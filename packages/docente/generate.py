"""From the masters to the students' notebooks, the solved ones and the gradebook."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.utils.importstring import import_item

from . import UserError, files, gradebook, terminal
from .course import PACKAGE, Course
from .grading import batch
from .grading.pool import Job, Pool
from .lesson import Lesson, load, solved
from .plugins import RELEASE_STEPS


class RecordLesson(NbGraderPreprocessor):
    """Stands in for SaveCells in `nbgrader generate_assignment`."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = Course(Path(self.config.CourseDirectory.root), self.config)
        with gradebook.opened(course) as book:
            lesson = Lesson(resources["nbgrader"]["notebook"], nb.cells, nb.metadata)
            gradebook.record_lesson(book, lesson)
        return nb, resources


def student_version(course: Course, name: str) -> str:
    notebook = _master(course, name)
    try:
        for step in RELEASE_STEPS:
            notebook, _ = import_item(step)(config=course.config).preprocess(notebook, {})
    except (RuntimeError, nbformat.ValidationError) as error:
        raise UserError(
            f"In {name} i marcatori o i dati di nbgrader non sono in ordine: {error}"
        ) from error
    return nbformat.writes(notebook) + "\n"


def kit_files() -> list[Path]:
    """The files of the package `corso`."""
    found = (PACKAGE.parent / "corso").rglob("[!.]*.*")
    return sorted(path for path in found if "__pycache__" not in path.parts)


def solved_version(course: Course, name: str) -> Any:
    """Not yet executed. Its metadata has a digest of all that its outputs depend on."""
    notebook = _master(course, name)
    for cell in notebook.cells:
        cell.source = solved(cell.source)
    notebook.cells = [cell for cell in notebook.cells if not _is_only_hidden(cell)]
    texts = [cell.source for cell in notebook.cells]
    notebook.metadata["impronta"] = files.digest(
        texts + [path.read_bytes() for path in kit_files()]
    )
    return notebook


def is_stale(course: Course, name: str) -> bool:
    path = course.notebook("solution", name)
    expected = solved_version(course, name).metadata["impronta"]
    return not path.is_file() or load(path)["metadata"].get("impronta") != expected


def generate(course: Course, names: list[str]) -> None:
    with batch.exclusive(course), gradebook.opened(course) as book:
        changed, releases = [], {}
        for name in names:
            lesson = course.lesson(name)
            releases[name] = student_version(course, name)
            if not gradebook.has_lesson(book, lesson):
                changed.append(lesson)
        _try_checks(course, changed)
        for lesson in changed:
            gradebook.record_lesson(book, lesson)
        for name, release in releases.items():
            files.write(course.notebook("release", name), release)
        stale = [name for name in names if is_stale(course, name)]
        with ProcessPoolExecutor(min(len(stale) or 1, 4), get_context("spawn")) as executor:
            runs = executor.map(_execute, stale, [solved_version(course, name) for name in stale])
            for name, text in terminal.progress(
                zip(stale, runs, strict=True), len(stale), "Eseguo"
            ):
                files.write(course.notebook("solution", name), text)
    redone = sorted({*stale, *(lesson.name for lesson in changed)})
    print(f"Aggiornate: {', '.join(redone)}." if redone else "È già tutto aggiornato.")


def _try_checks(course: Course, lessons: list[Lesson]) -> None:
    """The model answers must pass every check, and the blank notebook none."""
    jobs: list[Job] = [
        (lesson, lesson.with_answers(answers))
        for lesson in lessons
        for answers in (lesson.model_answers, {})
    ]
    with Pool(jobs, course.limits, course.root) as pool:
        for position, result, _ in pool:
            lesson = lessons[position // 2]
            if position % 2 == 0:
                batch.require_full_marks(lesson, result)
            elif free := list(filter(result.passed, result.checks)):
                raise UserError(f"In {lesson.name} il notebook vuoto supera «{free[0]}».")


def _execute(name: str, notebook: Any) -> str:
    metadata = dict(notebook.metadata)
    options: dict[str, Any] = {
        "record_timing": False,
        "store_widget_state": False,
        "coalesce_streams": True,
    }
    NotebookClient(notebook, allow_errors=True, timeout=300, **options).execute(stderr=DEVNULL)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                error = f"{output.ename}: {output.evalue}"
                raise UserError(f"In {name} una cella dà errore ({error}):\n{cell.source}")
            # Readers have no kernel: of a slider they see the still picture.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    notebook.metadata = nbformat.from_dict(metadata)
    return nbformat.writes(notebook) + "\n"


def _master(course: Course, name: str) -> Any:
    return nbformat.read(course.notebook("source", name), 4)


def _is_only_hidden(cell: Any) -> bool:
    lines = cell.source.splitlines()
    return cell.cell_type == "code" and all(line.startswith("#") for line in lines)
