"""Ciò che sta dietro il notebook dello studente: controlli, riepilogo e celle `%%lezione`."""

import base64
import copy
import json
import zlib
from contextlib import redirect_stdout
from typing import Any

from IPython import get_ipython

from . import screen, summary
from .checking import Checker
from .illustrations import Stage

STUB = "Da svolgere: il codice è arrivato a una riga «raise NotImplementedError»."


class Lezione:
    """`contenuto` è scritto da `docente genera`: le prove visibili, e nessuna soluzione."""

    def __init__(self, contenuto: str) -> None:
        self._plan = json.loads(zlib.decompress(base64.b64decode(contenuto)))
        shell: Any = get_ipython()
        self._stage = Stage(self._plan, shell.user_ns)
        self._checker = Checker(self._plan, self._stage)
        shell.register_magic_function(lambda _, cell: self._stage.run(cell), "cell", "lezione")
        shell.set_custom_exc((NotImplementedError,), lambda *_, **__: screen.show_note(STUB))

    def controlla(self, esercizio: str) -> None:
        """Esegue le prove visibili di un esercizio."""
        screen.show_trials(self._checker.check(esercizio), self._plan["exercises"][esercizio])

    def riepilogo(self) -> None:
        """Dice a che punto è ogni esercizio, e che cosa consegnare."""
        with redirect_stdout(None):
            rows = list(summary.rows(self._plan, self._checker))
        screen.show_summary(rows, summary.what_to_hand_in(self._plan, self._stage.notebook))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._stage:
            raise AttributeError(f"Nessuna cella %%lezione eseguita finora definisce «{name}».")
        value = self._stage[name]
        return value if callable(value) else copy.deepcopy(value)
