"""Our sections of nbgrader_config.py: `c.Corso`, `c.Correzione` and `c.Voti`."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from .. import UserError

CONFIG = "nbgrader_config.py"
IGNORE, ZERO = "ignora", "zero"
ROUNDINGS = ("no", "vicino", "eccesso", "difetto")
Section = TypeVar("Section", "Limits", "Rules", "Identity")


def _option(default: Any, is_valid: Callable[[Any], bool], must_be: str) -> Any:
    return field(default_factory=lambda: default, metadata={"valid": is_valid, "must": must_be})


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < float("inf")


def _positive(default: float) -> Any:
    return _option(default, lambda value: _is_number(value) and value > 0, "un numero positivo")


@dataclass(frozen=True)
class Identity:
    titolo: str = _option("", lambda value: isinstance(value, str), "un testo")
    chiave: str = _option("", lambda value: isinstance(value, str), "un testo")


@dataclass(frozen=True)
class Limits:
    secondi: float = _positive(20)
    secondi_totali: float = _positive(180)
    memoria_mb: int = _positive(2048)
    output_kb: int = _positive(2048)
    thread: int = _positive(32)
    file_mb: int = _positive(100)
    consegna_mb: int = _positive(50)
    isolamento: bool = _option(True, lambda value: isinstance(value, bool), "True o False")


@dataclass(frozen=True)
class Rules:
    ritardo: str | float | None = _option(
        None,
        lambda value: value in (None, IGNORE, ZERO) or _is_number(value),
        f'"{IGNORE}", "{ZERO}" o i punti da togliere per ogni giorno',
    )
    bozze: str | None = _option(
        None, lambda value: value in (None, IGNORE, ZERO), f'"{IGNORE}" o "{ZERO}"'
    )
    solo_automatici: list[str] = _option(
        [], lambda value: isinstance(value, list | tuple), 'un elenco di lezioni, come ["00", "01"]'
    )
    pesi: dict[str, float] = _option(
        {},
        lambda value: isinstance(value, dict) and all(map(_is_number, value.values())),
        'un dizionario di pesi, come {"00": 0, "09": 2}',
    )
    migliori: int | None = _option(
        None,
        lambda value: value is None or (type(value) is int and value > 0),
        "un intero positivo",
    )
    arrotonda: str = _option("no", lambda value: value in ROUNDINGS, " o ".join(ROUNDINGS))


def read(kind: type[Section], section: str, values: dict[str, Any]) -> Section:
    options = {option.name: option.metadata for option in fields(kind)}
    for name, value in values.items():
        if name not in options:
            raise UserError(f"{CONFIG}: l'opzione {section}.{name} non esiste.")
        if not options[name]["valid"](value):
            raise UserError(f"{CONFIG}: {section}.{name} deve essere {options[name]['must']}.")
    return kind(**values)
