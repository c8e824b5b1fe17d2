"""A check as data: the cases, and what to observe in each."""

import copy
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from . import lending
from .comparison import confronta, esigi, show
from .trials import is_heard, prova
from .values import NO_RETURN


class Prove:
    """Prova su più casi una funzione o una classe dello studente.

    `osserva(risposta, *dati)` dà il valore da confrontare; se manca, è `risposta(*dati)`.
    Con `array`, i dati scritti come liste arrivano come array di NumPy.
    `opzioni` sono quelle di `confronta`.
    """

    def __init__(
        self,
        risposta: Any,
        osserva: Callable[..., Any] | None = None,
        *,
        array: bool = False,
        **opzioni: Any,
    ) -> None:
        self._answer, self._as_arrays, self._options = risposta, array, opzioni
        self._observe = osserva or (lambda function, *data: function(*data))
        self._cases: list[tuple[str, list[tuple[str, Any]]]] = []

    def su(self, descrizione: str, /, *dati: Any, **con_nome: Any) -> None:
        """Aggiunge un caso. I dati sono passati in ordine; i loro nomi servono a mostrarli."""
        labelled = [*(("", each) for each in dati), *con_nome.items()]
        if self._as_arrays:
            labelled = [(k, np.array(v) if isinstance(v, list) else v) for k, v in labelled]
        self.add(descrizione, copy.deepcopy(labelled))

    def add(self, name: str, data: list[tuple[str, Any]]) -> None:
        self._cases.append((name, data))

    def confronta(self, riferimento: Any, prestando: Sequence[Any] = ()) -> None:
        """Esegue i casi. Va nei test nascosti: agli studenti arrivano solo i valori.

        Un caso è superato se riesce con le funzioni e classi di `prestando` al posto di quelle
        omonime dello studente, o con le sue: un errore precedente non si paga due volte.
        """
        self.expect(self.values(riferimento), prestando)

    def values(self, subject: Any = None) -> list[Any]:
        subject = self._answer if subject is None else subject
        with warnings.catch_warnings(action="ignore"):
            return [self._observed(subject, data) for _, data in self._cases]

    def expect(self, values: Iterable[Any], lent: Sequence[Any] = ()) -> None:
        for (name, data), expected in zip(self._cases, values, strict=True):
            with prova(name):
                # The lent tools go first: the student's own may never end, or end the process.
                subject = lending.with_tools(self._answer, lent) if lent else self._answer
                try:
                    self._compare(expected, subject, data)
                except Exception:
                    if not (lent and self._passes_alone(expected, data)):
                        raise

    def _passes_alone(self, expected: Any, data: list[tuple[str, Any]]) -> bool:
        try:
            self._compare(expected, self._answer, data)
        except Exception:
            return False
        return True

    def _compare(self, expected: Any, subject: Any, data: list[tuple[str, Any]]) -> None:
        try:
            confronta(expected, self._observed(subject, data), **self._options)
        except Exception as error:
            if is_heard.get():
                error.trial_data = _shown(data)  # type: ignore[attr-defined]
            raise

    def _observed(self, subject: Any, data: list[tuple[str, Any]]) -> Any:
        return self._observe(subject, *(copy.deepcopy(value) for _, value in data))


def elemento(posizione: int | slice, di: int = 2) -> Callable[..., Any]:
    """Osserva uno solo dei `di` valori che la funzione restituisce."""

    def observe(function: Callable[..., Any], *data: Any) -> Any:
        result = function(*data)
        esigi(result is not None, "Il risultato è None.", NO_RETURN)
        values = list(result) if np.iterable(result) else []
        esigi(len(values) == di, f"La funzione non restituisce {di} valori.")
        return values[posizione]

    return observe


def dopo_fit(nome: str) -> Callable[..., Any]:
    """Dopo `fit(x, y)` osserva quell'attributo; se il caso ha altri dati, lo chiama su quelli."""

    def observe(kind: Callable[[], Any], x: Any, y: Any, *others: Any) -> Any:
        model = kind()
        model.fit(x, y)
        return getattr(model, nome)(*others) if others else getattr(model, nome)

    return observe


def _shown(data: list[tuple[str, Any]]) -> str:
    lines = []
    for position, (name, value) in enumerate(data, 1):
        label = f"{name or f'dato {position}'} = "
        if isinstance(value, np.ndarray) and value.size > 40:
            lines.append(f"{label}un array di forma {value.shape}")
        elif isinstance(value, np.ndarray):
            lines.append(label + show(value, len(label)))
        elif hasattr(value, "columns") and len(value) > 8:
            lines.append(f"{label}una tabella di {len(value)} righe")
        elif not callable(value):
            lines.append(label + f"{value!r:.400}".replace("\n", "\n" + " " * len(label)))
    return "\n".join(lines)
