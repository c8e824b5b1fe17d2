"""The page that a student gets back."""

from pathlib import Path

from markupsafe import Markup

from ..course.folder import Course
from ..grading.submission.reading import EXCHANGE_FILES
from ..io import files
from .pages import templates
from .register import Standing


def path(course: Course, lesson: str, student: str) -> Path:
    return course.folder("feedback", student, lesson, f"{lesson}.html")


def body(standing: Standing) -> Markup:
    """Names nobody, so that the report and the marking page can show it too."""
    template = templates.get_template("feedback-body.html")
    parts = {"lesson": standing.lesson, "result": standing.result, "score": standing.score}
    return Markup(template.render(standing=standing, marks=standing.case.marks, **parts))


def page(standing: Standing, shown: Markup, note: str = "") -> str:
    template = templates.get_template("feedback.html")
    return template.render(lesson=standing.lesson, reader=standing.author, shown=shown, note=note)


def write_all(course: Course, standings: list[Standing]) -> dict[str, Markup]:
    """Returns each student's page, without its frame."""
    bodies = {each.student: body(each) for each in standings if each.result}
    for each in filter(lambda each: each.result, standings):
        lesson = each.lesson.name
        files.write(path(course, lesson, each.student), page(each, bodies[each.student]))
        # nbgrader's exchange finds the student's feedback through these.
        for name in EXCHANGE_FILES:
            original = course.folder("submitted", each.owner, lesson, name)
            if original.is_file() and not original.is_symlink():
                for step in ("autograded", "feedback"):
                    files.write(
                        course.folder(step, each.student, lesson, name), original.read_bytes()
                    )
    return bodies
