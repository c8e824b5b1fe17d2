"""The `docente` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import errno
import gc
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from . import UserError

if TYPE_CHECKING:
    from .course import Course

ARGPARSE_IN_ITALIAN = {
    "usage:": "uso:",
    "positional arguments:": "argomenti:",
    "options:": "opzioni:",
    "show this help message and exit": "mostra questo aiuto",
    "the following arguments are required": "mancano questi argomenti",
    "unrecognized arguments": "argomenti sconosciuti",
    "invalid choice": "scelta non valida",
    "choose from": "scegli tra",
    "expected one argument": "manca il valore",
    "invalid int value": "non è un numero intero",
    "argument ": "argomento ",
}
SYSTEM_ERRORS = {
    errno.ENOENT: "non esiste",
    errno.EACCES: "permesso negato (è aperto in un altro programma?)",
    errno.EISDIR: "è una cartella, non un file",
    errno.ENOTDIR: "non è una cartella",
    errno.ENOSPC: "il disco è pieno",
}


def _here() -> "Course":
    from .course import Course

    return Course.open(Path.cwd())


def nuovo(cartella: Path) -> None:
    """crea la cartella di un corso, pronta all'uso"""
    from . import gradebook
    from .course import Course

    course = Course.create(cartella.resolve())
    with gradebook.opened(course) as book:
        for name in course.lesson_names():
            gradebook.record_lesson(book, course.lesson(name))
    print(f"Il corso è pronto in {course.root}. La guida è nel file LEGGIMI.md.")


def genera(lezioni: list[str]) -> None:
    """da source/ ricava notebooks/, solutions/ e il registro; i voti restano"""
    from .generate import generate

    course = _here()
    generate(course, course.lesson_names(*lezioni))


def importa(lezione: str, zip: Path, foglio: Path | None) -> None:
    """porta in submitted/ le consegne scaricate da Moodle"""
    from .moodle.importing import import_zip

    course = _here()
    import_zip(course, course.lesson_names(lezione)[0], zip, foglio)


def correggi(lezione: str | None, tutte: bool) -> None:
    """corregge le consegne, scrive i feedback e il rapporto sulla classe"""
    from .grading.batch import grade_class

    course = _here()
    grade_class(course, course.lesson_names(lezione), force=tutte)


def voti(lezione: str | None, output: Path, foglio: Path | None, solo_automatici: bool) -> None:
    """scrive i voti in un CSV, o nel foglio di valutazione di Moodle"""
    from .export import export

    course = _here()
    export(course, course.lesson_names(lezione), output, foglio, solo_automatici)


def verifica(notebook: Path) -> None:
    """dà punteggio e consigli per un notebook, da qualunque cartella"""
    from .self_check import check

    check(notebook)


def dispensa(lezioni: list[str], output: Path) -> None:
    """prepara lo zip per gli studenti, senza soluzioni"""
    from .bundle import write_bundle

    course = _here()
    write_bundle(course, course.lesson_names(*lezioni), output)


def libro(output: Path, senza_soluzioni: bool) -> None:
    """costruisce il corso come libro da sfogliare nel browser"""
    from .book import build

    build(_here(), output, with_solutions=not senza_soluzioni)


def esperimento(output: Path, seme: int, dati: Path | None, classe: str | None) -> None:
    """ripete l'esperimento dell'articolo di Lee, o lo fa sui tuoi dati"""
    from .experiment import run

    run(output, seme, dati, classe)


def demo() -> None:
    """mostra tutto il percorso su una classe inventata, in una cartella temporanea"""
    from .demo import run

    run()


class Parser(argparse.ArgumentParser):
    def format_help(self) -> str:
        return _italian(super().format_help())

    def error(self, message: str) -> NoReturn:
        self.exit(2, _italian(f"{self.format_usage()}Errore: {message}\n"))


def _italian(text: str) -> str:
    for english, italian in ARGPARSE_IN_ITALIAN.items():
        text = text.replace(english, italian)
    return text


def _parser() -> Parser:
    parser = Parser(prog="docente", description="Gestisce il corso della cartella corrente.")
    commands = parser.add_subparsers(required=True, metavar="COMANDO")
    arguments: dict[str, dict[str, Any]] = {
        "cartella": {"type": Path},
        "notebook": {"type": Path, "metavar": "FILE.ipynb"},
        "zip": {"type": Path, "help": "lo zip di «Scarica tutte le consegne»"},
        "lezione": {"help": "il nome della lezione, o il suo numero"},
        "lezione?": {"nargs": "?", "help": "nome o numero; se manca, tutte"},
        "lezioni": {"nargs": "*", "help": "nomi o numeri; se mancano, tutte"},
        "-o --output": {"type": Path, "required": True, "help": "dove scrivere"},
        "--foglio": {"type": Path, "metavar": "CSV", "help": "il foglio di valutazione di Moodle"},
        "--tutte": {"action": "store_true", "help": "ricorregge anche le consegne invariate"},
        "--solo-automatici": {"action": "store_true", "help": "ignora le risposte scritte"},
        "--senza-soluzioni": {"action": "store_true", "help": "per un corso ancora in svolgimento"},
        "--seme": {"type": int, "default": 0, "metavar": "N", "help": "seme della suddivisione"},
        "--dati": {"type": Path, "metavar": "FILE.csv", "help": "i tuoi dati, con intestazione"},
        "--classe": {"metavar": "COLONNA", "help": "se manca: «class», «classe» o l'ultima"},
    }
    usage: list[tuple[Any, list[str]]] = [
        (nuovo, ["cartella"]),
        (genera, ["lezioni"]),
        (dispensa, ["lezioni", "-o --output"]),
        (importa, ["lezione", "zip", "--foglio"]),
        (correggi, ["lezione?", "--tutte"]),
        (voti, ["lezione?", "-o --output", "--foglio", "--solo-automatici"]),
        (verifica, ["notebook"]),
        (libro, ["-o --output", "--senza-soluzioni"]),
        (esperimento, ["-o --output", "--seme", "--dati", "--classe"]),
        (demo, []),
    ]
    for run, names in usage:
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        for name in names:
            command.add_argument(*name.rstrip("?").split(), **arguments[name])
    return parser


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Importing nbgrader makes many lasting objects, and collecting among them is wasted time.
    gc.set_threshold(100_000)
    # jsonschema would spend half of nbgrader's import time on this optional checker of IRIs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    options = vars(_parser().parse_args(argv))
    try:
        options.pop("run")(**options)
    except UserError as error:
        sys.exit(f"Errore: {error}")
    except OSError as error:
        cause = SYSTEM_ERRORS.get(error.errno or 0, error.strerror or str(error))
        sys.exit(f"Errore: {error.filename2 or error.filename or 'sistema'}: {cause}.")
    except KeyboardInterrupt:
        print("\nInterrotto. Ripeti il comando per finire.", file=sys.stderr)
        sys.exit(130)
