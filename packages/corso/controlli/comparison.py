"""Comparing a student's values with the expected ones, and naming a known mistake."""

from numbers import Number
from typing import Any

import numpy as np

from . import signs
from .failure import ControlloFallito
from .patterns import pattern
from .trials import is_heard
from .values import capital, numeri, simili

Mistakes = dict[str, Any]


def confronta(
    atteso: Any,
    ottenuto: Any,
    errori: Mistakes | None = None,
    *,
    nome: str = "il risultato",
    tolleranza: float = 1e-6,
    se_non_finito: str = "",
) -> None:
    """Fallisce se `ottenuto` non è `atteso`, e cerca la causa in `errori`.

    `errori` associa a una causa il valore che essa produce, oppure una funzione che lo
    riconosce. `se_non_finito` è la causa da indicare per un NaN o un infinito. Oltre ai numeri
    confronta testi (senza badare a maiuscole e spazi), insiemi, dizionari e liste di questi.
    """
    if not _is_numeric(atteso):
        return _compare_plain(atteso, ottenuto, errori or {}, nome, tolleranza)
    expected, got = numeri(atteso), numeri(ottenuto, nome)
    if simili(expected, got, tolleranza):
        return
    esigi(is_heard.get(), "Il risultato non è quello atteso.")
    cause = _cause(expected, got, errori or {}, tolleranza)
    if got.shape != expected.shape:
        outcome = f"ha la forma sbagliata: è {_kind(got)}"
        if got.ndim == expected.ndim:
            outcome = "ha la forma sbagliata: le dimensioni non sono quelle attese"
        else:
            outcome += f", ma deve essere {_kind(expected)}"
        detail = f"Forma ottenuta: {got.shape}. Forma attesa: {expected.shape}."
    else:
        if np.isfinite(got).all():
            gap = np.abs(got - expected)[np.isfinite(expected)].max(initial=0)
            outcome = f"si scosta dal valore atteso{', fino a' if got.ndim else ' di'} circa "
            outcome += f"{float(f'{gap:.1g}'):g}"
        else:
            outcome = "contiene NaN" if np.isnan(got).any() else "contiene valori infiniti"
            cause = cause or se_non_finito
        detail = f"Ottenuto: {show(got)}\nAtteso:   {show(expected)}"
    if not cause and np.isfinite(got).all() and (seen := pattern(expected, got, tolleranza)):
        outcome += f". In questa prova {seen}"
    raise _signed(
        ControlloFallito(f"{capital(nome)} {outcome}.", cause, detail),
        signs.of_numbers(got, tolleranza),
    )


def esigi(condizione: Any, esito: str, causa: str = "") -> None:
    """Fallisce con il messaggio `esito` se la condizione è falsa. Non scriverci dati nascosti."""
    if not condizione:
        raise ControlloFallito(esito, causa)


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) == "O":
        return all(map(_is_numeric, value)) and len({np.size(item) for item in value}) < 2
    return isinstance(value, Number) or np.asarray(value).dtype.kind in "biufc"


def _alike(expected: Any, got: Any, tolerance: float) -> bool:
    if isinstance(expected, str):
        return isinstance(got, str) and got.casefold().split() == expected.casefold().split()
    if isinstance(expected, dict):
        same_keys = isinstance(got, dict) and got.keys() == expected.keys()
        return same_keys and all(_alike(expected[key], got[key], tolerance) for key in expected)
    if _is_numeric(expected):
        return _is_numeric(got) and simili(expected, got, tolerance)
    ordered = list | tuple | np.ndarray
    is_set = isinstance(expected, set | frozenset)
    if not (is_set or isinstance(expected, ordered) or hasattr(expected, "to_numpy")):
        return type(got) is type(expected) and got == expected
    wanted, found = (
        each.to_numpy() if hasattr(each, "to_numpy") else each for each in (expected, got)
    )
    if not isinstance(found, ordered | set | frozenset if is_set else ordered):
        return False
    if is_set:
        pairs = [[_alike(a, b, tolerance) for b in found] for a in wanted]
        return len(wanted) == len(found) and all(map(any, pairs))
    return len(wanted) == len(found) and all(
        _alike(a, b, tolerance) for a, b in zip(wanted, found, strict=True)
    )


def _compare_plain(expected: Any, got: Any, known: Mistakes, name: str, tolerance: float) -> None:
    if not _alike(expected, got, tolerance):
        causes = (
            c
            for c, sign in known.items()
            if (sign(got) if callable(sign) else _alike(sign, got, tolerance))
        )
        # The expected value stays out of sight: it may be the answer to a closed question.
        failure = ControlloFallito(
            f"{capital(name)} non è quello atteso.", next(causes, ""), f"Ottenuto: {got!r:.200}"
        )
        raise _signed(failure, [*signs.of_text(_spelled(got)), 0])


def _spelled(value: Any) -> str:
    """The same text for equal values, whatever their containers and the order of a set."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, dict | set | frozenset):
        return str(sorted(map(_spelled, value.items() if isinstance(value, dict) else value)))
    return (
        f"[{', '.join(map(_spelled, value))}]" if isinstance(value, list | tuple) else repr(value)
    )


def _signed(failure: ControlloFallito, sign: signs.Sign) -> ControlloFallito:
    failure.sign = sign  # type: ignore[attr-defined]
    return failure


def _cause(expected: np.ndarray, got: np.ndarray, known: Mistakes, tolerance: float) -> str:
    for cause, sign in known.items():
        if sign(got) if callable(sign) else simili(sign, got, tolerance):
            return cause
    return ""


def _kind(array: np.ndarray) -> str:
    return ["un numero", "un vettore", "una matrice", "un array a più indici"][min(array.ndim, 3)]


def show(array: np.ndarray, indent: int = 10) -> str:
    return np.array2string(array, precision=6, threshold=30, separator=", ", prefix=" " * indent)
