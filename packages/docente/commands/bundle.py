"""`docente dispensa`"""

from pathlib import Path

from ..authoring.bundle import bundle
from ..course.folder import Course
from ..io import files, terminal
from .generate import publishable


def run(course: Course, lezioni: list[str], output: Path) -> None:
    lessons = publishable(course, lezioni)
    files.write(output, bundle(lessons))
    terminal.say(f"Dispensa: {output} ({', '.join(lesson.name for lesson in lessons)})")
