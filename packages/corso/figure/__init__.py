"""Le figure del corso. Importare questo modulo imposta lo stile di Matplotlib."""

from .basic import assi, barre, classi, confine, curve, matrice, pannelli, regioni
from .geometry import proiezione
from .slider import cursore
from .sources import p1, s1, s2, s3, s4

__all__ = [
    "assi",
    "barre",
    "classi",
    "confine",
    "cursore",
    "curve",
    "matrice",
    "p1",
    "pannelli",
    "proiezione",
    "regioni",
    "s1",
    "s2",
    "s3",
    "s4",
]
