"""How a check fails: a short Italian message in place of a traceback."""

import builtins
import linecache
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass

import numpy as np

from .shapes import explain_shapes

CRASHES = "Il tuo codice si ferma con un errore"
TO_DO = "L'esercizio è ancora da svolgere."
LEFT_OVER = "Nel tuo codice è rimasta la riga «raise NotImplementedError»: cancellala."
EXPLANATIONS = {
    "AttributeError": "chiede a un oggetto un attributo che non ha",
    "IndexError": "usa un indice che non esiste",
    "KeyError": "cerca una chiave che non esiste",
    "LinAlgError": "non riesce a invertire o fattorizzare una matrice",
    "MemoryError": "chiede troppa memoria",
    "NameError": "usa un nome che non è definito",
    "OverflowError": "produce un numero troppo grande",
    "TypeError": "usa argomenti di numero o tipo sbagliato",
    "ValueError": "usa valori o dimensioni incompatibili",
    "ZeroDivisionError": "divide per zero",
}
# Python's own words prove these causes.
IN_THE_MESSAGE = {
    "truth value of an array": "un array è usato dove serve un solo valore, per esempio in un if",
    "arrays can be converted to Python scalars": "un array è usato dove serve un solo numero",
    "bitwise_xor": "in Python la potenza si scrive **, non ^",
    "for ^:": "in Python la potenza si scrive **, non ^",
}


@dataclass(eq=False)
class ControlloFallito(AssertionError):
    """Un controllo non superato. Solo `dettaglio` può contenere i dati della prova."""

    esito: str
    causa: str = ""
    dettaglio: str = ""
    tentativo: str = ""
    riga: str = ""

    def __str__(self) -> str:
        lines = [
            self.tentativo and f"Prova: {self.tentativo}.",
            self.esito,
            self.riga and f"La tua riga: {self.riga}",
            self.dettaglio,
            self.causa and f"Causa probabile: {self.causa}.",
        ]
        return "\n".join(filter(None, lines))

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return ControlloFallito, astuple(self)

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def rests_on(title: str) -> str:
    return f"Il tuo codice usa «{title}», che è ancora da svolgere."


def explain(error: BaseException, causes: dict[str, str] | None = None) -> ControlloFallito:
    """Any exception, as the failure that a student reads."""
    if isinstance(error, ControlloFallito):
        return error
    if isinstance(error, NotImplementedError):
        return ControlloFallito(TO_DO)
    line = _students_line(error)
    kind = known_class(error).__name__
    name = getattr(error, "name", None)
    if isinstance(error, NameError) and name and not line:
        return ControlloFallito(
            f"Il nome «{name}» non è definito: la cella della soluzione non è stata eseguita, "
            "si è fermata per un errore, oppure usa un altro nome."
        )
    if isinstance(error, AttributeError) and name and not line:
        return ControlloFallito(f"L'oggetto restituito dal tuo codice non ha l'attributo «{name}».")
    if kind == "AssertionError" and not line:
        return ControlloFallito("Il risultato non è quello atteso.", dettaglio=str(error)[:500])
    if shapes := error.shapes if hasattr(error, "shapes") else explain_shapes(error):
        outcome = f"{CRASHES} ({kind}): combina array di forme incompatibili."
        return ControlloFallito(outcome, dettaglio=shapes, riga=line)
    proven = (cause for words, cause in IN_THE_MESSAGE.items() if words in str(error))
    meaning = f": {EXPLANATIONS[kind]}" if kind in EXPLANATIONS else ""
    return ControlloFallito(
        f"{CRASHES} ({kind}){meaning}.",
        causa=next(proven, (causes or {}).get(kind, "")),
        dettaglio=str(error)[:500] and f"Messaggio di Python: {str(error)[:500]}",
        riga=line,
    )


def known_class(error: BaseException) -> type[BaseException]:
    """The nearest standard class, whose name cannot carry a check's data."""
    if not isinstance(error, Exception | SystemExit | KeyboardInterrupt):
        # pytest's way of failing.
        return AssertionError
    return next(
        kind
        for kind in type(error).__mro__
        if kind in (np.linalg.LinAlgError, getattr(builtins, kind.__name__, None))
    )


def _students_line(error: BaseException) -> str:
    """The grader supplies the line; in a notebook it is the last one run in another cell."""
    if hasattr(error, "students_line"):
        return error.students_line
    frames = [
        each for each in traceback.walk_tb(error.__traceback__) if each[0].f_code.co_name != "prova"
    ]
    lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()
        for frame, number in frames
        if frame.f_globals.get("__name__") == "__main__"
        and frame.f_code.co_filename != frames[0][0].f_code.co_filename
    ]
    return "".join(lines[-1:])


@contextmanager
def dopo_esercizio(*numeri: int) -> Iterator[None]:
    """Racchiude una cella che usa le tue soluzioni, e avvisa se mancano ancora."""
    try:
        yield
    except NotImplementedError:
        *others, last = map(str, numeri)
        which = f"gli esercizi {', '.join(others)} e {last}" if others else f"l'esercizio {last}"
        print(f"Ancora da svolgere: per questa cella devi completare {which}.")
    except Exception as error:
        raise explain(error) from None
