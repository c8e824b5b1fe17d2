"""Any form of a numerical result as one array, and when two of them count as equal."""

from typing import Any

import numpy as np

from .failure import ControlloFallito

NO_RETURN = "manca un return, oppure il valore non viene salvato"


def numeri(valore: Any, nome: str = "il risultato") -> np.ndarray:
    """Una lista, una matrice o una colonna, come array di numeri senza assi di lunghezza 1."""
    if valore is None:
        raise ControlloFallito(f"{capital(nome)} è None.", NO_RETURN)
    try:
        if isinstance(valore, tuple | list) and len({np.size(item) for item in valore}) == 1:
            valore = [np.squeeze(np.asarray(item)) for item in valore]
        array = np.asarray(valore)
        if array.dtype.kind in "US":
            outcome = f"{capital(nome)} non è un numero: contiene testi."
            raise ControlloFallito(outcome, dettaglio=f"Ottenuto: {valore!r:.200}")
        return np.real_if_close(
            array.astype(complex if array.dtype.kind == "c" else float)
        ).squeeze()
    except (TypeError, ValueError):
        raise ControlloFallito(
            f"{capital(nome)} non è un numero né un array di numeri.",
            dettaglio=f"Ottenuto: {valore!r:.200}",
        ) from None


def simili(a: Any, b: Any, tolleranza: float = 1e-6) -> bool:
    """Vero se a e b hanno la stessa forma e |a − b| ≤ tolleranza · (1 + |a|) ovunque."""
    a, b = numeri(a), numeri(b)
    return a.shape == b.shape and np.allclose(b, a, tolleranza, tolleranza)


def capital(text: str) -> str:
    """Names from the code, such as self.w, keep their case."""
    return text[0].upper() + text[1:] if " " in text else text
