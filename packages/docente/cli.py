"""The arguments of `docente`. A command is imported when it runs, so that --help is instant."""

import argparse
import atexit
import errno
import gc
import io
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from . import UserError, __version__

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
    "expected at least one argument": "manca il valore",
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
ARGUMENTS: dict[str, dict[str, Any]] = {
    "cartella": {"type": Path},
    "nome": {"help": "per esempio esame-giugno"},
    "notebook": {"type": Path, "metavar": "FILE.ipynb"},
    "zip": {"type": Path, "help": "lo zip di «Scarica tutte le consegne»"},
    "lezione": {"help": "il nome della lezione, o il suo numero"},
    "lezione?": {"nargs": "?", "help": "nome o numero; se manca, tutte"},
    "lezioni": {"nargs": "*", "help": "nomi o numeri; se mancano, tutte"},
    "studente": {"help": "email, matricola o nome, anche in parte"},
    "-o": {"type": Path, "required": True, "help": "dove scrivere"},
    "-o?": {"type": Path, "metavar": "PAGINA.html", "help": "dove scrivere la pagina"},
    "--foglio": {"type": Path, "metavar": "CSV", "help": "il foglio di valutazione di Moodle"},
    "--tutte": {"action": "store_true", "help": "ricorregge anche le consegne invariate"},
    "--solo-automatici": {"action": "store_true", "help": "ignora le risposte scritte"},
    "--finale": {"action": "store_true", "help": "il voto di tutto il corso, in trentesimi"},
    "--sovrascrivi": {"action": "store_true", "help": "sostituisce i voti cambiati in Moodle"},
    "--parti": {"type": int, "default": 1, "metavar": "N", "help": "divide il lavoro in N pagine"},
    "--da": {"type": Path, "nargs": "+", "metavar": "FILE", "help": "i voti salvati dalla pagina"},
    "--ritardo": {
        "metavar": "REGOLA",
        "help": "per un ritardo o una bozza: ignora, zero o i punti da togliere",
    },
    "--voto": {"metavar": "PUNTI", "help": "il voto della lezione, al posto della somma"},
    "--conferma": {"action": "store_true", "help": "toglie la sospensione: i punti restano questi"},
    "--annulla": {
        "action": "store_true",
        "help": "dimentica --ritardo, --voto e il voto cambiato in Moodle",
    },
    "--senza-soluzioni": {"action": "store_true", "help": "per un corso ancora in svolgimento"},
    "--seme": {"type": int, "default": 0, "metavar": "N", "help": "seme della suddivisione"},
    "--dati": {"type": Path, "metavar": "FILE.csv", "help": "i tuoi dati, con intestazione"},
    "--classe": {"metavar": "COLONNA", "help": "se manca: «class», «classe» o l'ultima"},
}
# By command: its module in `commands`, its arguments, and what it does.
COMMANDS = {
    "nuovo": ("new", "cartella", "crea la cartella di un corso, pronta all'uso"),
    "aggiorna": ("update", "", "porta il corso alla versione installata; il tuo lavoro resta"),
    "genera": (
        "generate",
        "lezioni",
        "da source/ ricava notebooks/, solutions/ e il registro; i voti restano",
    ),
    "esame": ("exam", "nome", "crea in source/ un esame con dati personali, da adattare"),
    "robustezza": (
        "robustness",
        "lezioni",
        "cerca le piccole modifiche alle soluzioni che i controlli non notano",
    ),
    "dispensa": ("bundle", "lezioni -o", "prepara lo zip per gli studenti, senza soluzioni"),
    "importa": (
        "import_zip",
        "lezione zip --foglio",
        "porta in submitted/ le consegne scaricate da Moodle",
    ),
    "correggi": (
        "grade",
        "lezione? --tutte",
        "corregge le consegne, scrive i feedback e il rapporto sulla classe",
    ),
    "valuta": (
        "mark_by_hand",
        "lezione -o? --parti --da",
        "scrive la pagina per valutare a mano, o ne registra i voti",
    ),
    "decidi": (
        "decide",
        "lezione studente --ritardo --voto --conferma --annulla",
        "decide il caso di uno studente",
    ),
    "reclamo": (
        "complaint",
        "lezione studente",
        "mostra codice e valori dei controlli non superati, anche nascosti",
    ),
    "voti": (
        "marks",
        "lezione? -o --foglio --solo-automatici --finale --sovrascrivi",
        "scrive i voti in un CSV, o nel foglio di valutazione di Moodle",
    ),
    "verifica": (
        "self_check",
        "notebook",
        "dà punteggio e consigli per un notebook, da qualunque cartella",
    ),
    "libro": (
        "book",
        "lezioni -o --senza-soluzioni",
        "costruisce il corso come libro da sfogliare nel browser",
    ),
    "esperimento": (
        "experiment",
        "-o --seme --dati --classe",
        "ripete l'esperimento dell'articolo di Lee, o lo fa sui tuoi dati",
    ),
    "demo": (
        "demo",
        "",
        "mostra tutto il percorso su una classe inventata, in una cartella temporanea",
    ),
}
WORK_ANYWHERE = ("new", "self_check", "experiment", "demo")
RUN_NOTEBOOKS = ("grade", "self_check", "complaint", "robustness", "demo")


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
    version = f"docente {__version__}"
    parser.add_argument("--version", action="version", version=version, help="mostra la versione")
    commands = parser.add_subparsers(required=True, metavar="COMANDO")
    for name, (module, arguments, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.set_defaults(module=module)
        for argument in arguments.split():
            flags = ["-o", "--output"] if argument.startswith("-o") else [argument.rstrip("?")]
            command.add_argument(*flags, **ARGUMENTS[argument])
    return parser


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Importing nbgrader makes many lasting objects, and collecting among them is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    options = vars(_parser().parse_args(argv))
    module = options.pop("module")
    from .io.terminal import printable

    try:
        if module in RUN_NOTEBOOKS:
            import_module(f"{__package__}.grading.launch").warm_up()
        if module not in WORK_ANYWHERE:
            from .course.folder import Course

            options["course"] = Course.open()
        import_module(f"{__package__}.commands.{module}").run(**options)
    except UserError as error:
        sys.exit(printable(f"Errore: {error}"))
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        cause = SYSTEM_ERRORS.get(error.errno or 0, error.strerror or str(error))
        sys.exit(printable(f"Errore: {error.filename2 or error.filename or 'sistema'}: {cause}."))
    except KeyboardInterrupt:
        print("\nInterrotto. Ripeti il comando per finire.", file=sys.stderr)
        sys.exit(130)
