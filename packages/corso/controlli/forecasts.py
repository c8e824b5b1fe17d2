"""A threshold on the loss of predicted probabilities, and what keeps them from meeting it."""

from typing import Any

import numpy as np

from .comparison import esigi
from .failure import ControlloFallito
from .values import numeri

TOO_SURE = "le probabilità sono troppo vicine a 0 e a 1: basterebbe renderle più prudenti"
TOO_CAUTIOUS = "le probabilità sono troppo prudenti: basterebbe allontanarle dalla loro media"


def perdita_sotto(limite: float, probabilita: Any, classi: np.ndarray, esito: str) -> np.ndarray:
    """Fallisce con `esito` se la perdita logistica media non è sotto il limite.

    Restituisce le probabilità, come array.
    """
    found = numeri(probabilita)
    esigi(found.shape == classi.shape, "Non c'è una probabilità per ogni riga nuova.")
    esigi(np.isfinite(found).all(), "Le probabilità contengono NaN o infiniti.")

    def is_enough(scores: np.ndarray) -> bool:
        return np.logaddexp(0, np.where(classi, -scores, scores)).mean() < limite

    if found.min() < 0 or found.max() > 1:
        cause = "sono i punteggi: manca la sigmoide" * bool(is_enough(found))
        raise ControlloFallito("Le probabilità non stanno tra 0 e 1.", cause)
    with np.errstate(divide="ignore"):
        scores = np.log(found) - np.log1p(-found)
    if is_enough(scores):
        return found
    esigi(np.ptp(found) > 1e-9, esito, "la probabilità è la stessa per tutti")
    esigi(not np.isin(found, (0, 1)).all(), esito, "sono classi, 0 e 1, non probabilità")
    # A cause is the one simple change of these very probabilities that would be enough.
    scores, steps = scores.clip(-40, 40), np.arange(0.25, 4, 0.25)
    centre = scores.mean()
    changes = {
        "sono le probabilità dell'altra classe": [-scores],
        "le probabilità sono tutte troppo alte": [scores - step for step in steps],
        "le probabilità sono tutte troppo basse": [scores + step for step in steps],
        TOO_SURE: [scores / (1 + step**2) for step in steps],
        TOO_CAUTIOUS: [scores + step**2 * (scores - centre) for step in steps],
    }
    causes = [cause for cause, changed in changes.items() if any(map(is_enough, changed))]
    raise ControlloFallito(esito, causes[0] if len(causes) == 1 else "")
