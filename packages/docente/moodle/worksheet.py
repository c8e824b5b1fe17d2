"""Moodle's offline grading worksheet, in Italian or English."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from .. import UserError, tables

COLUMNS = {
    "id": ("identificativo", "identifier"),
    "name": ("nome", "nome completo", "nome e cognome", "full name"),
    "email": ("indirizzo email", "email address", "email"),
    "grade": ("valutazione", "grade"),
    "maximum": ("valutazione massima", "maximum grade"),
}
PARTICIPANT = re.compile(r"(?:partecipante|participant)\s*(\d+)", re.I)


@dataclass
class Worksheet:
    path: Path
    header: list[str]
    positions: dict[str, int]
    rows: dict[str, list[str]]

    @classmethod
    def read(cls, path: Path) -> "Worksheet":
        lines = iter(tables.read(path)[0])
        for _, header in lines:
            titles = [" ".join(cell.casefold().split()) for cell in header]
            positions = {
                column: titles.index(title)
                for column, names in COLUMNS.items()
                for title in reversed(names)
                if title in titles
            }
            if "id" in positions:
                break
        else:
            raise UserError(
                f"{path} non è il foglio di valutazione di Moodle: manca la colonna "
                "«Identificativo» (o «Identifier»)."
            )
        rows = {}
        for line, row in lines:
            if any(map(str.strip, row[len(header) :])):
                raise UserError(f"{path}, riga {line}: ci sono più celle che nell'intestazione.")
            is_note = sum(bool(cell.strip()) for cell in row) == 1
            row += [""] * (len(header) - len(row))
            identifier = row[positions["id"]].strip()
            if not (found := PARTICIPANT.fullmatch(identifier)):
                if is_note or row == header:
                    continue
                raise UserError(f"{path}, riga {line}: «{identifier}» non è un identificativo.")
            if found[1] in rows:
                raise UserError(f"{path}, riga {line}: «{identifier}» compare due volte.")
            rows[found[1]] = row
        return cls(path, header, positions, rows)

    def cell(self, participant: str, column: str) -> str:
        if column not in self.positions or participant not in self.rows:
            return ""
        text = self.rows[participant][self.positions[column]]
        return " ".join(unicodedata.normalize("NFC", text).split())

    def maximum(self, participant: str) -> float:
        text = self.cell(participant, "maximum")
        if not re.fullmatch(r"[1-9]\d*([.,]\d{1,2}|[.,]\d{4,})?", text):
            raise UserError(
                f"{self.path}: per il partecipante {participant} «Valutazione massima» manca o non "
                f"è un numero positivo («{text}»). Il compito deve essere valutato a punteggio."
            )
        return float(text.replace(",", "."))

    def set_grade(self, participant: str, grade: float) -> None:
        if "grade" not in self.positions:
            raise UserError(f"In {self.path} manca la colonna «Valutazione» (o «Grade»).")
        italian = self.header[self.positions["id"]].strip().casefold() == COLUMNS["id"][0]
        text = f"{grade:.2f}"
        self.rows[participant][self.positions["grade"]] = text.replace(".", "," if italian else ".")

    def save(self, path: Path) -> None:
        """As Moodle writes it and reads it by default, whatever Excel had made of it."""
        tables.write(path, [self.header, *self.rows.values()], ",")
