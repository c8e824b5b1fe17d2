"""Ties Moodle's participants to students: by e-mail, else by matricola, else within one lesson."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from nbgrader.api import Gradebook

from ..course.roster import NUMBER_PREFIX, Participant, Roster
from ..io import files
from ..results import gradebook
from .uploads import Upload
from .worksheet import Worksheet


def identify(
    book: Gradebook, roster: Roster, uploads: list[Upload], sheet: Worksheet | None
) -> dict[str, Participant]:
    """Everybody in the zip or the worksheet, with what the roster already knew of them."""

    def cell(number: str, column: str) -> str:
        return sheet.cell(number, column) if sheet else ""

    own = {number: upload for upload in uploads for number in upload.members}
    numbers = list(dict.fromkeys([*own, *(sheet.rows if sheet else [])]))
    addresses = Counter(cell(number, "email").casefold() for number in numbers)
    codes = Counter(cell(number, "number").lstrip("0") for number in numbers)
    known = {student.id: student for student in book.students}
    by_email = {each.email.casefold(): each.id for each in known.values() if each.email}
    by_code = {each.lms_user_id.lstrip("0"): each.id for each in known.values() if each.lms_user_id}
    groups = {each.group_name: each for each in roster.participants.values() if each.group}
    people = {}
    for number in numbers:
        upload, person = (
            own.get(number),
            replace(roster.participants.get(number, Participant("", ""))),
        )
        in_zip = upload.name if upload and not upload.group else ""
        person.name = cell(number, "name") or person.name or in_zip or "Partecipante"
        email, code = cell(number, "email").casefold(), cell(number, "number")
        if "@" in email and addresses[email] == 1:
            person.student, person.email = by_email.get(email) or _folder_name(email), email
        elif code.lstrip("0") and codes[code.lstrip("0")] == 1 and not person.email:
            person.student = by_code.get(code.lstrip("0")) or NUMBER_PREFIX + _slug(
                code.lstrip("0")
            )
            person.email = person.student in known and known[person.student].email or ""
        person.student = person.student or _slug(f"{person.name[:80]} {number}")
        if sheet and number in sheet.rows:
            sheet.note_lateness(number, person)
            if person.group and person.group_name != cell(number, "group"):
                joined = groups.get(cell(number, "group"), Participant("", ""))
                person.group, person.prefix = joined.group, joined.prefix
            person.group_name = (
                cell(number, "group") if person.group or (upload and upload.group) else ""
            )
        if upload:
            person.prefix, person.group = upload.prefix, upload.group
        # Excel drops the leading zeros, so a longer spelling of the same matricola stays.
        earlier = person.student in known and known[person.student].lms_user_id or ""
        code = (
            earlier
            if earlier.lstrip("0") == code.lstrip("0") and len(earlier) > len(code)
            else code
        )
        gradebook.record_student(
            book, person.student, person.name, email=person.email, lms_user_id=code
        )
        if person.group:
            gradebook.record_student(book, person.group, person.group_name)
        people[number] = person
    return people


def _folder_name(email: str) -> str:
    """The address itself, unless nbgrader or a file system would trip on it."""
    if re.fullmatch(r"[a-z0-9][a-z0-9._@-]{0,100}", email):
        return email
    return _slug(f"{email[:80]} {files.digest([email])[:8]}")


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))
