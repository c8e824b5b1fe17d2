"""`docente demo`: an instructor's week on a made-up class of placeholder students."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from ..authoring import handout
from ..course import examples
from ..course.folder import Course
from ..course.lesson import Lesson, notebook_text
from ..course.settings import CONFIG
from ..grading.execution import sandbox
from ..io import archives, files, tables, terminal
from . import grade, import_zip, mark_by_hand, marks, new

LESSON = "04-newton-irls"
STUDENTS = 30
HEADER = (
    "Identificativo,Nome,Indirizzo email,Stato,Valutazione,Valutazione massima,"
    "Ultima modifica (valutazione)"
)
WRITTEN = [
    "Sul test sbaglia più dei modelli piccoli. Con rango $N$ risolvo $Xw = 2y - 1$: margini 1.",
    "Lo adotterei: non sbaglia nessun caso, e le sue probabilità sono quasi tutte 0 o 1.",
    "I dati sono separabili: $\\|w\\| \\to \\infty$, e le probabilità non sono credibili.",
    "È sovradattato, meglio meno misure. Non so dimostrare la seconda parte.",
    "Con rango $N$ l'immagine di $X$ è $\\mathbb{R}^N$, e contiene il vettore dei segni.",
]
Upload = dict[str, str | bytes]


def run() -> None:
    root = Path(tempfile.mkdtemp(prefix="corso-demo-"))
    _show(f"nuovo {shlex.quote(str(root))}")
    new.run(root)
    os.chdir(root)
    with (root / CONFIG).open("a", encoding="utf-8") as config:
        config.write("c.Correzione.secondi = 2  # nella demo c'è un ciclo infinito\n")
        if not sandbox.available():
            config.write("c.Correzione.isolamento = False  # il codice della demo è nostro\n")
    course, sheet = Course.open(root), Path("foglio.csv")
    uploads = _uploads(course.lesson(LESSON))
    write_download(root, [next(uploads) for _ in range(STUDENTS)])
    terminal.say("La classe è inventata, e le sue risposte sono scritte da un modello linguistico.")
    _show(f"importa {LESSON} consegne.zip --foglio {sheet}")
    import_zip.run(course, LESSON, Path("consegne.zip"), sheet)
    _show(f"correggi {LESSON}")
    grade.run(course, LESSON, tutte=False)
    _show(f"valuta {LESSON} -o valuta.html")
    mark_by_hand.run(course, LESSON, root / "valuta.html")
    _show(f"voti {LESSON} --foglio {sheet} --solo-automatici -o voti.csv")
    marks.run(course, LESSON, root / "voti.csv", sheet, solo_automatici=True)


def _show(command: str) -> None:
    terminal.say(f"\n$ docente {command}")


def write_download(folder: Path, uploads: list[Upload]) -> None:
    """consegne.zip and foglio.csv, as Moodle would give them."""
    rows, entries = [HEADER.split(",")], {}
    for number, upload in enumerate(uploads, 1):
        name, email = f"Studente {number:02}", f"studente{number:02}@example.org"
        state = "Consegnato per la valutazione" if upload else "Nessuna consegna"
        rows.append([f"Partecipante{100 + number}", name, email, state, "", "30,00", "-"])
        for file, content in upload.items():
            entries[f"{name}_{100 + number}_assignsubmission_file/{file}"] = content
    files.write(folder / "consegne.zip", archives.pack(entries))
    tables.write(folder / "foglio.csv", rows, ",")


def _uploads(lesson: Lesson) -> Iterator[Upload]:
    """Right work, blank work and the usual accidents first; then ordinary submissions."""
    answers, name = examples.made_up_answers(lesson, seed=1), f"{LESSON}.ipynb"
    (master,), written = lesson.notebooks, cycle(WRITTEN)

    def notebook(**changes: str) -> str:
        return text(next(answers) | {"certezza-sospetta": next(written)} | changes)

    def text(filled: dict[str, str]) -> str:
        return notebook_text(handout.cells(lesson, master, filled), master.metadata)

    right = handout.cells(lesson, master, lesson.model_answers)
    yield {name: text(lesson.model_answers)}
    yield {name: text({})}
    yield {name: notebook_text(right + right[-8:], master.metadata)}
    yield {name: text({}), f"{LESSON} (1).ipynb": notebook()}
    yield {name: notebook(), "versione finale.ipynb": notebook()}
    yield {name: notebook(dimezzamento="def dimezza(f, w, d):\n    while True:\n        d = d / 2")}
    yield {name: notebook()[:5000]}
    yield {"esercizi.pdf": b"%PDF-1.7"}
    yield {}
    yield {"consegna.zip": archives.pack({f"lezioni/{name}": notebook()})}
    while True:
        yield {name: notebook()}
