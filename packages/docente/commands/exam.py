"""`docente esame`"""

import re

from .. import UserError
from ..authoring import update
from ..authoring.bundle import TEMPLATES
from ..course.folder import Course
from ..course.lock import exclusive
from ..io import files, terminal


def run(course: Course, nome: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,80}", nome):
        raise UserError("Il nome può avere solo lettere, cifre e trattini, come esame-giugno.")
    folder = course.folder("source", nome)
    if folder.exists():
        raise UserError(f"{folder} esiste già.")
    with exclusive(course.root):
        update.give_key(course)
        files.write(folder / f"{nome}.ipynb", (TEMPLATES / "exam/esame.ipynb").read_bytes())
        files.write(folder / "pompe.py", (TEMPLATES / "exam/pompe.py").read_bytes())
    terminal.say(
        f"L'esame è in {folder}. Il modello è pubblico, con le soluzioni: adattalo.",
        f"Poi «docente dispensa {nome} -o {nome}.zip» lo prova e lo prepara per gli studenti.",
    )
