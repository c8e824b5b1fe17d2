"""The page that a student gets back."""

from pathlib import Path

from . import files, markup
from .course import Course
from .grading.reading import EXCHANGE_FILES
from .marks import Standing
from .pages import templates


def path(course: Course, lesson: str, student: str) -> Path:
    return course.folder("feedback", student, lesson, f"{lesson}.html")


def page(standing: Standing, automatic_only: bool = False) -> str:
    result, marks = standing.result, standing.marks
    assert result
    return templates.get_template("feedback.html").render(
        standing=standing,
        lesson=standing.lesson,
        result=result,
        marks=marks,
        automatic_only=automatic_only,
        passed=set(filter(result.passed, result.checks)),
        comments={name: markup.prose(text) for name, text in marks.comments.items()},
    )


def write(course: Course, standing: Standing) -> None:
    lesson, student = standing.lesson, standing.student
    files.write(path(course, lesson.name, student), page(standing))
    # nbgrader's exchange finds the student's feedback through these.
    for name in EXCHANGE_FILES:
        original = course.folder("submitted", student, lesson.name, name)
        if original.is_file() and not original.is_symlink():
            for step in ("autograded", "feedback"):
                files.write(course.folder(step, student, lesson.name, name), original.read_bytes())


def refresh(course: Course, standings: list[Standing]) -> None:
    """Brings the pages up to date with marks and comments given by hand."""
    for each in standings:
        if each.result:
            write(course, each)
        elif each.handed_in:
            print(f"{each.student}, {each.lesson.name}: da correggere, feedback non aggiornato.")
