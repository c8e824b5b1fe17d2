"""CSV files as Moodle, Excel and people save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from bs4 import UnicodeDammit

from .. import UserError
from . import files

LARGEST_MB = 100


def read(path: Path) -> tuple[list[tuple[int, list[str]]], str]:
    """The rows that hold something, each with its line number, and the separator."""
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise UserError(f"{path} supera il limite di {LARGEST_MB} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UserError(f"{path} è un file di Excel o un archivio: salvalo come CSV.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""

    def rows(separator: str, source: str) -> list[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(source, newline=""), delimiter=separator)
        return [(reader.line_num, row) for row in reader if any(map(str.strip, row))]

    def regularity(separator: str) -> int:
        widths = Counter(len(row) for _, row in rows(separator, text[:100_000]) if len(row) > 1)
        return max(widths.values(), default=0)

    try:
        # The comma comes last: in a tie it is a decimal mark.
        separator = max(";\t|,", key=regularity)
        found = rows(separator, text)
    except csv.Error as error:
        raise UserError(f"{path} non è un CSV leggibile ({error}).") from error
    if not found:
        raise UserError(f"{path} è vuoto.")
    return found, separator


def write(path: Path, rows: Iterable[Sequence[str]], separator: str, bom: bool = True) -> None:
    """With a byte-order mark, Excel reads the accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    files.write(path, "\ufeff" * bom + text.getvalue())


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from reading the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
