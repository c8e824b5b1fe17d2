"""`docente libro`"""

from pathlib import Path

from ..authoring import book
from ..course.folder import Course
from ..io import terminal
from .generate import publishable


def run(course: Course, lezioni: list[str], output: Path, senza_soluzioni: bool) -> None:
    lessons = publishable(course, lezioni)
    with terminal.working("Costruisco il libro"):
        kept = book.build(course, lessons, output, with_solutions=not senza_soluzioni)
    terminal.say(
        *(f"{path} è di un libro precedente, ma è stato modificato: resta." for path in kept)
    )
    terminal.say(f"Libro: {output / 'index.html'}")
