"""Gli strumenti con cui sono scritti i controlli degli esercizi.

with prova("la media di tre numeri"):
    confronta(2, media([1, 2, 3]))

`Prove` fa lo stesso su più casi, e prende i valori attesi da una funzione di riferimento.
"""

from .cases import Prove, dopo_fit, elemento
from .comparison import confronta, esigi
from .failure import ControlloFallito, dopo_esercizio
from .forecasts import perdita_sotto
from .loops import senza_cicli
from .plots import contenuto
from .trials import prova
from .values import numeri, simili

__all__ = [
    "ControlloFallito",
    "Prove",
    "confronta",
    "contenuto",
    "dopo_esercizio",
    "dopo_fit",
    "elemento",
    "esigi",
    "numeri",
    "perdita_sotto",
    "prova",
    "senza_cicli",
    "simili",
]
