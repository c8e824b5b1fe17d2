"""Grades a class: what has changed goes to the workers, and this process alone writes marks."""

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import cache
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

from .. import UserError, files, terminal
from ..course import PACKAGE, Course
from ..lesson import Lesson
from . import reading, sandbox
from .pool import Job, Pool
from .result import INTERNAL_ERROR, Result

NO_SANDBOX = (
    "Questo sistema non può isolare il codice degli studenti: serve Linux con Landlock (5.13 o "
    "successivo) e libseccomp. Su Windows usa WSL 2, su macOS un contenitore o una macchina "
    "virtuale Linux. Per procedere comunque, sapendo che quel codice potrà leggere e cambiare i "
    "tuoi file, scrivi c.Correzione.isolamento = False in nbgrader_config.py."
)


def grade_class(
    course: Course, lessons: list[str], students: str = "*", force: bool = False
) -> None:
    if course.limits.isolamento and not sandbox.available():
        raise UserError(NO_SANDBOX)
    with exclusive(course):
        for name in lessons:
            excluded = course.config.CourseDirectory.get("student_id_exclude", "").split(",")
            chosen = [
                student
                for student in course.students(name)
                if student not in excluded and (student == students or fnmatch(student, students))
            ]
            if chosen:
                _grade_lesson(course, course.lesson(name), chosen, force)
    from .. import marks, report

    standings = marks.collect(course, lessons)
    marks.print_summary(standings)
    if standings:
        print(f"\nFeedback: {course.folder('feedback')}")
        print("Rapporto sulla classe:", *report.write_all(course, standings))


def _grade_lesson(course: Course, lesson: Lesson, students: list[str], force: bool) -> None:
    prints = {student: fingerprint(course, lesson, student) for student in students}
    pending = [s for s in students if force or not _is_current(course, lesson, s, prints[s])]
    jobs: list[Job] = [(lesson, course.folder("submitted", s, lesson.name)) for s in pending]
    if jobs:
        jobs.insert(0, (lesson, lesson.with_answers(lesson.model_answers)))
    with Pool(jobs, course.limits, course.root) as pool:
        # nbgrader takes a second to import, which the workers spend warming up.
        from .. import feedback, gradebook
        from ..marks import Standing

        graded = _after_master(lesson, pool)
        with gradebook.opened(course) as book:
            gradebook.record_lesson(book, lesson)

            def store(student: str, result: Result, notebook: str | None) -> None:
                folder = course.folder("autograded", student, lesson.name)
                previous = Result.load(folder)
                if notebook:
                    files.write(folder / f"{lesson.name}.ipynb", notebook)
                marks = gradebook.record_result(book, course, lesson, student, result, previous)
                feedback.write(course, Standing(lesson, student, result, marks))
                # Last, because this file says that the submission is done.
                result.save(folder)

            for position, result, notebook in terminal.progress(graded, len(pending), lesson.name):
                result.fingerprint = prints[pending[position]]
                store(pending[position], result, notebook)
            for student in sorted(set(students) - set(pending)):
                if kept := Result.load(course.folder("autograded", student, lesson.name)):
                    store(student, kept, None)
    print(f"{lesson.name}: {len(pending)} corrette ora, {len(students) - len(pending)} invariate.")


def _after_master(lesson: Lesson, pool: Pool) -> Iterator[tuple[int, Result, str]]:
    """Nothing is stored until the model answers have passed: a broken check would fail everyone."""
    arrivals, early = iter(pool), []
    for position, result, notebook in arrivals:
        if position == 0:
            require_full_marks(lesson, result)
            break
        early.append((position, result, notebook))
    return ((at - 1, result, notebook) for at, result, notebook in chain(early, arrivals))


def require_full_marks(lesson: Lesson, model: Result) -> None:
    if model.unreadable:
        raise UserError(f"Non riesco a provare la soluzione di {lesson.name}. {model.unreadable}")
    for name in model.checks:
        if failure := model.failure(name):
            raise UserError(
                f"In {lesson.name} la soluzione del docente non supera il controllo «{name}». "
                f"Correggi il notebook in source/.\n{failure}"
            )


def _is_current(course: Course, lesson: Lesson, student: str, expected: str) -> bool:
    folder = course.folder("autograded", student, lesson.name)
    result = Result.load(folder)
    if result is None or result.fingerprint != expected or INTERNAL_ERROR in result.unreadable:
        return False
    return bool(result.unreadable) or (folder / f"{lesson.name}.ipynb").is_file()


def fingerprint(course: Course, lesson: Lesson, student: str) -> str:
    """Of all that a mark depends on: the files, the checks, the limits and the grader."""
    place = course.folder("submitted", student, lesson.name)

    def parts() -> Iterator[str | bytes]:
        yield from (lesson.fingerprint, repr(course.limits), _engine())
        for path in reading.handed_in(place):
            size = path.stat().st_size
            yield path.relative_to(place).as_posix()
            yield str(size) if size > course.limits.consegna_mb * 2**20 else path.read_bytes()

    return files.digest(parts())


@cache
def _engine() -> str:
    folders = PACKAGE / "grading", PACKAGE.parent / "corso", PACKAGE.parent / "regressione"
    return files.digest(p.read_bytes() for folder in folders for p in sorted(folder.rglob("*.py")))


@contextmanager
def exclusive(course: Course) -> Iterator[None]:
    try:
        with FileLock(Path(course.root, ".correzione.lock"), timeout=0):
            yield
    except Timeout:
        raise UserError("Un altro comando sta già lavorando su questo corso: aspettalo.") from None
