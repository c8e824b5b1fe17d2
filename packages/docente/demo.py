"""An instructor's week on a made-up class of placeholder students."""

import io
import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from . import cli, examples, tables
from .course import CONFIG, Course
from .grading import sandbox
from .lesson import Lesson, notebook_text

LESSON = "04-newton-irls"
STUDENTS = 30
HEADER = (
    "Identificativo,Nome,Indirizzo email,Stato,Valutazione,Valutazione massima,"
    "Ultima modifica (valutazione)"
)
Upload = dict[str, str | bytes]


def run() -> None:
    root = Path(tempfile.mkdtemp(prefix="corso-demo-"))
    _show(f"nuovo {shlex.quote(str(root))}")
    os.chdir(root)
    with (root / CONFIG).open("a", encoding="utf-8") as config:
        config.write("c.Correzione.secondi = 2  # nella demo c'è un ciclo infinito\n")
        if not sandbox.available():
            config.write("c.Correzione.isolamento = False  # il codice della demo è nostro\n")
    uploads = _uploads(Course.open(root).lesson(LESSON))
    write_download(root, [next(uploads) for _ in range(STUDENTS)])
    print("La classe è inventata, e le sue risposte sono scritte da un modello linguistico.")
    _show(f"importa {LESSON} consegne.zip --foglio foglio.csv")
    _show(f"correggi {LESSON}")
    _show(
        f"voti {LESSON} --foglio foglio.csv --solo-automatici -o {shlex.quote(f'{root}/voti.csv')}"
    )


def _show(command: str) -> None:
    print(f"\n$ docente {command}", flush=True)
    cli.main(shlex.split(command))


def write_download(folder: Path, uploads: list[Upload]) -> None:
    """consegne.zip and foglio.csv, as Moodle would give them."""
    rows = [HEADER.split(",")]
    with ZipFile(folder / "consegne.zip", "w") as archive:
        for number, upload in enumerate(uploads, 1):
            name, state = f"Studente {number:02}", "Consegnato" if upload else "Nessuna consegna"
            email = f"studente{number:02}@example.org"
            rows.append([f"Partecipante{100 + number}", name, email, state, "", "30,00", "-"])
            for file, content in upload.items():
                archive.writestr(f"{name}_{100 + number}_assignsubmission_file/{file}", content)
    tables.write(folder / "foglio.csv", rows, ",")


def _uploads(lesson: Lesson) -> Iterator[Upload]:
    """Right work, blank work and the usual accidents first; then ordinary submissions."""
    answers, name = examples.made_up_answers(lesson, seed=1), f"{LESSON}.ipynb"

    def notebook(**changes: str) -> str:
        return notebook_text(lesson.with_answers(next(answers) | changes), lesson.metadata)

    right, blank = lesson.with_answers(lesson.model_answers), lesson.released
    yield {name: notebook_text(right, lesson.metadata)}
    yield {name: notebook_text(blank, lesson.metadata)}
    yield {name: notebook_text(right + right[-8:], lesson.metadata)}
    yield {name: notebook_text(blank, lesson.metadata), f"{LESSON} (1).ipynb": notebook()}
    yield {name: notebook(), "versione finale.ipynb": notebook()}
    yield {name: notebook(dimezzamento="def dimezza(f, w, d):\n    while True:\n        d = d / 2")}
    yield {name: notebook()[:5000]}
    yield {"esercizi.pdf": b"%PDF-1.7"}
    yield {}
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr(f"lezioni/{name}", notebook())
    yield {"consegna.zip": packed.getvalue()}
    while True:
        yield {name: notebook()}
