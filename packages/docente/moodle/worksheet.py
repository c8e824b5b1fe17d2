"""Moodle's offline grading worksheet, in Italian or English."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from .. import UserError
from ..course.roster import Participant
from ..io import tables
from ..io.italian import parse_number

COLUMNS = {
    "id": ("identificativo", "identifier"),
    "name": ("nome", "nome completo", "nome e cognome", "full name"),
    "email": ("indirizzo email", "email address", "email"),
    "number": ("codice identificativo", "id number", "matricola"),
    "group": ("gruppo", "group"),
    "status": ("stato", "status"),
    "grade": ("valutazione", "grade"),
    "maximum": ("valutazione massima", "maximum grade"),
    "handed_in": ("ultima modifica (consegna)", "last modified (submission)"),
    "graded": ("ultima modifica (valutazione)", "last modified (grade)"),
}
PARTICIPANT = re.compile(r"(?:partecipante|participant)\s*(\d+)", re.I)
SUBMITTED, DRAFT = ("consegnat", "submitted"), ("bozza", "draft", "riaperto", "reopened")
# «Consegna in ritardo da: …» is about work that is still missing.
LATE = re.compile(r"in ritardo(?! da)|\blate\b")
EXTENSION = re.compile(r"(?:proroga|extension)[^:]*:(.*)")
UNITS = {"ann|year": 365 * 86400, "giorn|day": 86400, "or[ae]|hour": 3600, "min": 60, "sec": 1}
MONTHS = (
    "gen|jan",
    "feb",
    "mar",
    "apr",
    "mag|may",
    "giu|jun",
    "lug|jul",
    "ago|aug",
    "set|sep",
    "ott|oct",
    "nov",
    "dic|dec",
)
DATE = re.compile(r"(\d{1,2}) ([a-z]+)\.? (\d{4}),? (\d{1,2})[:.](\d\d) ?([ap]m)?")


def date_in(text: str) -> datetime | None:
    """As in «lunedì, 11 gennaio 2027, 10:15»."""
    found = DATE.search(text.casefold())
    month = next((n for n, name in enumerate(MONTHS, 1) if found and re.match(name, found[2])), 0)
    if not (found and month):
        return None
    hour = int(found[4]) % 12 + 12 * (found[6] == "pm") if found[6] else int(found[4])
    try:
        return datetime(int(found[3]), month, int(found[1]), hour, int(found[5]))
    except ValueError:
        return None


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

    @property
    def is_italian(self) -> bool:
        return self.header[self.positions["id"]].strip().casefold() == COLUMNS["id"][0]

    def cell(self, participant: str, column: str) -> str:
        if column not in self.positions or participant not in self.rows:
            return ""
        text = self.rows[participant][self.positions[column]]
        return " ".join(unicodedata.normalize("NFC", text).split())

    def note_lateness(self, number: str, person: Participant) -> None:
        """A row from before the work was handed in says nothing about it."""
        status = self.cell(number, "status").casefold()
        handed_in = date_in(self.cell(number, "handed_in"))
        if not status.startswith(SUBMITTED + DRAFT) or str(handed_in or "") < person.handed_in_at:
            return
        person.handed_in_at = str(handed_in or "")
        person.draft, person.seconds_late = status.startswith(DRAFT), 0
        # Moodle counts the delay from the end of the extension, if there is one.
        extension = EXTENSION.search(status)
        until = date_in(extension[1] if extension else "")
        if LATE.search(status) and not (until and handed_in and handed_in <= until):
            spans = [
                (re.search(rf"(\d+) (?:{unit})", status), size) for unit, size in UNITS.items()
            ]
            person.seconds_late = sum(int(span[1]) * size for span, size in spans if span) or 1

    def grade(self, number: str) -> float | None:
        """The mark that is there already, as a share of the maximum."""
        text = self.cell(number, "grade")
        if text in ("", "-"):
            return None
        if (value := parse_number(text)) is None:
            raise UserError(
                f"{self.path}: la valutazione del partecipante {number}, «{text}», non è un numero."
            )
        return value / self.maximum(number)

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
        text = f"{grade + 1e-9:.2f}"
        self.rows[participant][self.positions["grade"]] = text.replace(
            ".", "," if self.is_italian else "."
        )

    def make_date_readable(self, number: str, has_empty_grade: bool) -> None:
        """Moodle skips a row whose grade it changed after this date, and cannot read it in Italian.

        It prints no date for a grade with feedback and no mark; the file's own then stands in.
        """
        text = self.cell(number, "graded")
        if (date := date_in(text)) and self.is_italian:
            self.rows[number][self.positions["graded"]] = f"{date:%Y-%m-%d %H:%M}"
        elif text == "-" and has_empty_grade:
            downloaded = datetime.fromtimestamp(self.path.stat().st_mtime, UTC)
            self.rows[number][self.positions["graded"]] = f"{downloaded:%Y-%m-%d %H:%M} UTC"

    def save(self, path: Path) -> None:
        """As Moodle writes it and reads it by default, whatever Excel had made of it."""
        tables.write(path, [self.header, *self.rows.values()], ",")
