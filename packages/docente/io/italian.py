"""Numbers and lists as Italians write them."""

import re
from collections.abc import Iterable


def number(value: float | None) -> str:
    """To two decimals, with a half going up; empty if there is none."""
    return "" if value is None else f"{round(value + 1e-9, 2) + 0:g}".replace(".", ",")


def parse_number(text: str) -> float | None:
    """A number that is not negative, with a decimal comma or point."""
    is_number = re.fullmatch(r"\d+(?:[.,]\d+)?", text.strip())
    return float(text.replace(",", ".")) if is_number else None


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"«{name}»" for name in names)
