"""`docente aggiorna`"""

from .. import __version__
from ..authoring import update
from ..course.folder import PACKAGED, Course
from ..course.lock import exclusive
from ..io import terminal
from . import generate


def run(course: Course) -> None:
    with exclusive(course.root):
        done = update.update(course)
    for what, names in {"Lezioni nuove": done.added, "Lezioni sostituite": done.replaced}.items():
        terminal.say(*[f"{what}: {', '.join(names)}."] * bool(names))
    terminal.say(*(f"{name} resta com'è: {why}." for name, why in done.left.items()))
    if done.left:
        terminal.say(f"Le versioni nuove sono in {PACKAGED}.")
    if changed := done.added + done.replaced:
        generate.run(course, changed)
    terminal.say(f"Il corso è aggiornato alla versione {__version__}.")
