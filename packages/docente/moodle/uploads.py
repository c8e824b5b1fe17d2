"""Moodle's «download all submissions»: whose each entry is, by its name and the worksheet."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from zipfile import ZipInfo

from .. import UserError
from ..course.roster import GROUP_PREFIX, NO_GROUP
from ..io import archives, files
from .worksheet import Worksheet

ENTRY = re.compile(r"(?:^|/)(([^/]*?)(?:_(\d+))?_assignsubmission_file(?:_/|/|_))(.+)", re.S)
ANONYMOUS = {"partecipante", "participant"}


@dataclass
class Upload:
    name: str
    # A participant's number, a group's id, or nothing for those who are in no group.
    number: str
    prefix: str
    entries: dict[PurePosixPath, ZipInfo] = field(default_factory=dict)
    # The participants whose work it is.
    members: list[str] = field(default_factory=list)
    group: str = ""

    @property
    def content(self) -> str:
        return files.digest(f"{p} {e.CRC} {e.file_size}" for p, e in sorted(self.entries.items()))


def find(source: str, entries: dict[PurePosixPath, ZipInfo]) -> tuple[list[Upload], list[str]]:
    """The uploads, and the entries that belong to none."""
    uploads: dict[tuple[str, str], Upload] = {}
    ignored = []
    for path, entry in entries.items():
        found = ENTRY.search(path.as_posix())
        if found and "__MACOSX" not in path.parts:
            prefix, name, number, inside = found.groups("")
            if ".." in PurePosixPath(inside).parts:
                raise UserError(f"In {source} «{path}» uscirebbe dalla sua cartella.")
            # Moodle reads the number back as what follows the first underscore.
            prefix = name.replace("_", " ") + prefix.removeprefix(name)
            upload = uploads.setdefault((name, number), Upload(name, number, prefix))
            upload.entries[PurePosixPath(inside)] = entry
        elif not archives.is_clutter(path):
            ignored.append(str(path))
    if not uploads:
        raise UserError(
            f"{source} non contiene consegne di Moodle: nessun nome ha la forma "
            "«Nome Cognome_123_assignsubmission_file»."
        )
    return list(uploads.values()), ignored


def words(name: str) -> list[str]:
    """What is left of a name in a file name, without accents or case."""
    plain = unicodedata.normalize("NFKD", re.sub(r"[_-]", " ", name).casefold())
    return re.sub(r"[^\w\s]", "", plain).split()


def agree(in_zip: str, in_sheet: str) -> bool:
    """One may have a middle name more, or the surname first. Blind marking shows no name."""
    a, b = set(words(in_zip)), set(words(in_sheet))
    return a <= b or b <= a or bool(ANONYMOUS & (a | b))


def assign(uploads: list[Upload], sheet: Worksheet | None) -> None:
    """A group's id may equal a participant's number: only the worksheet tells them apart."""
    rows = sheet.rows if sheet else {}
    teams: dict[str, list[str]] = {}
    for number in rows:
        if sheet and (team := sheet.cell(number, "group")):
            teams.setdefault(team, []).append(number)
    for upload in uploads:
        named = [team for team in teams if words(team) == words(upload.name)]
        own_team = sheet.cell(upload.number, "group") if sheet else ""
        if named:
            namesakes = [each for each in uploads if words(each.name) == words(upload.name)]
            if len(named) > 1 or len(namesakes) > 1:
                raise UserError(f"Più gruppi si chiamano «{upload.name}»: rinominali in Moodle.")
            upload.members = teams[named[0]]
            upload.group = GROUP_PREFIX + upload.number if upload.number else NO_GROUP
        elif not upload.number or (teams and upload.number not in rows):
            raise UserError(
                f"«{upload.name}» è la consegna di un gruppo che non conosco: serve --foglio, con "
                "il foglio completo di questo compito e la sua colonna «Gruppo»."
            )
        elif sheet and not agree(upload.name, sheet.cell(upload.number, "name")):
            raise UserError(contradiction(upload.name, upload.number, sheet))
        else:
            upload.members = [upload.number]
            # Before Moodle 4.1 each member has a copy, named «Group-Full Name».
            if own_team and words(upload.name)[: len(words(own_team))] == words(own_team):
                upload.group = GROUP_PREFIX + files.digest([own_team])[:8]
    if sheet and not any(number in rows for upload in uploads for number in upload.members):
        raise UserError(f"{sheet.path} è di un altro compito: nessun partecipante è nello zip.")


def contradiction(name: str, number: str, sheet: Worksheet) -> str:
    return (
        f"Nello zip il numero {number} è «{name}», ma in {sheet.path} è "
        f"«{sheet.cell(number, 'name')}»: sono di un altro compito, oppure è una consegna di "
        "gruppo, che va importata con --foglio e la sua colonna «Gruppo»."
    )
