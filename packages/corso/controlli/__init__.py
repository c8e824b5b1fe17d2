"""Gli strumenti con cui sono scritti i controlli degli esercizi.

with prova("la media di tre numeri"):
    confronta(2, media([1, 2, 3]), {"hai calcolato la somma": 6})
"""

from .comparison import confronta, esigi, numeri, simili
from .failure import ControlloFallito, dopo_esercizio, prova
from .loops import senza_cicli
from .plots import contenuto

__all__ = [
    "ControlloFallito",
    "confronta",
    "contenuto",
    "dopo_esercizio",
    "esigi",
    "numeri",
    "prova",
    "senza_cicli",
    "simili",
]
