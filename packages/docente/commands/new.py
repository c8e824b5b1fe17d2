"""`docente nuovo`"""

from pathlib import Path

from ..authoring import generate, update
from ..io import terminal


def run(cartella: Path) -> None:
    course = update.create(cartella.resolve())
    update.update(course)
    generate.generate(course, course.lessons())
    terminal.say(f"Il corso è pronto in {course.root}. La guida è nel file {update.GUIDE}.")
