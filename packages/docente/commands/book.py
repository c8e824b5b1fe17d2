"""`docente libro`"""

from pathlib import Path

from ..authoring.book import site
from ..course.folder import Course
from ..io import terminal
from .generate import publishable


def run(course: Course, lezioni: list[str], output: Path, senza_soluzioni: bool) -> None:
    lessons = publishable(course, lezioni)
    with terminal.working("Costruisco il libro"):
        notices = site.build(course, lessons, output, with_solutions=not senza_soluzioni)
    terminal.say(*notices, f"Libro: {output / 'index.html'}")
