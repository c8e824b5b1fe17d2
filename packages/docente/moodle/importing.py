"""Moodle's «download all submissions» into submitted/."""

import hashlib
import re
import shutil
import unicodedata
from collections import Counter
from itertools import count
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from .. import UserError, archives, files, gradebook
from ..course import Course
from ..grading import batch
from .registry import Participant, Registry
from .worksheet import Worksheet

LARGEST_MB = 4096
ENTRY = re.compile(r"(?:^|/)(([^/]*?)_(\d+)_assignsubmission_file(?:_/|/|_))(.+)", re.S)
Entries = dict[PurePosixPath, ZipInfo]


def import_zip(course: Course, lesson: str, source: Path, sheet_path: Path | None) -> None:
    sheet = Worksheet.read(sheet_path) if sheet_path else None
    with batch.exclusive(course), archives.opened(source, source.name, LARGEST_MB) as opened:
        archive, entries = opened
        registry = Registry.load(course, lesson)
        uploads, people = _uploads(source, entries)
        _identify(course, lesson, registry, people, sheet)
        with source.open("rb") as stream:
            zip_digest = hashlib.file_digest(stream, "sha256").hexdigest()
        outcomes: Counter[str] = Counter()
        for number, upload in uploads.items():
            person = registry.participants[number]
            content = files.digest(f"{p} {e.CRC} {e.file_size}" for p, e in sorted(upload.items()))
            target = course.folder("submitted", person.student, lesson)
            # An old zip imported again must not undo a resubmission.
            if target.is_dir() and (content == person.content or zip_digest in person.zips):
                outcomes["invariate"] += 1
            else:
                outcomes["sostituite" if target.is_dir() else "nuove"] += 1
                _replace(course, target, archive, upload)
                person.content = content
            person.zips = sorted({*person.zips, zip_digest})
        registry.save()
    print("Consegne " + ", ".join(f"{what}: {n}" for what, n in outcomes.items()) + ".")
    if outcomes["sostituite"]:
        print(f"Le versioni precedenti sono in {course.root / 'moodle/precedenti'}.")
    handed_in = set(course.students(lesson))
    for person in registry.participants.values():
        if person.student not in handed_in:
            print(f"Nessuna consegna: {person.name} ({person.student})")


def _uploads(source: Path, entries: Entries) -> tuple[dict[str, Entries], dict[str, Participant]]:
    uploads: dict[str, Entries] = {}
    people = {}
    for path, entry in entries.items():
        found = ENTRY.search(unicodedata.normalize("NFC", path.as_posix()))
        if found and "__MACOSX" not in path.parts:
            prefix, name, number, inside = found.groups()
            if ".." in PurePosixPath(inside).parts:
                raise UserError(f"In {source.name} «{path}» uscirebbe dalla sua cartella.")
            uploads.setdefault(number, {})[PurePosixPath(inside)] = entry
            # Moodle reads the number back as what follows the first underscore.
            prefix = name.replace("_", " ") + prefix.removeprefix(name)
            people[number] = Participant("", name, prefix=prefix)
        elif not archives.is_clutter(path):
            print(f"Ignorato, perché non è un file consegnato: {path}")
    if not uploads:
        raise UserError(
            f"{source.name} non contiene consegne di Moodle: nessun nome ha la forma "
            "«Nome Cognome_123_assignsubmission_file»."
        )
    return uploads, people


def _identify(
    course: Course,
    lesson: str,
    registry: Registry,
    people: dict[str, Participant],
    sheet: Worksheet | None,
) -> None:
    """A student is an e-mail address; without one, a name and a participant number."""
    if sheet and sheet.rows.keys().isdisjoint(people):
        raise UserError(f"{sheet.path} è di un altro compito: nessun partecipante è nello zip.")
    for number in sheet.rows if sheet else []:
        assert sheet
        person = people.setdefault(number, Participant("", "Partecipante"))
        person.name = sheet.cell(number, "name") or person.name
        person.email = sheet.cell(number, "email").casefold()
    addresses = Counter(person.email for person in people.values())
    with gradebook.opened(course) as book:
        known = {student.email.casefold(): student.id for student in book.students if student.email}
        for number, person in people.items():
            before = registry.participants.get(number, Participant("", ""))
            if before.email and not person.email:
                person.name, person.email = before.name, before.email
            if "@" in person.email and addresses[person.email] <= 1:
                person.student = known.get(person.email) or _folder_name(person.email)
            else:
                person.student, person.email = before.student or _slug(person.name, number), ""
            person.prefix = person.prefix or before.prefix
            person.content, person.zips = before.content, before.zips
            gradebook.record_student(book, person.student, person.name, person.email)
            if before.student not in ("", person.student):
                for step in ("submitted", "autograded", "feedback"):
                    _move(*(course.folder(step, p.student, lesson) for p in (before, person)))
                gradebook.reassign(book, lesson, before.student, person.student)
        book.db.commit()
    # Another number for the same student came from another assignment's zip, and is forgotten.
    students = {person.student for person in people.values()}
    others = {n: p for n, p in registry.participants.items() if p.student not in students}
    registry.participants = others | people
    registry.save()


def _folder_name(email: str) -> str:
    """The address itself, unless nbgrader or a file system would trip on it."""
    if re.fullmatch(r"[a-z0-9][a-z0-9._@-]{0,100}", email):
        return email
    return _slug(email, files.digest([email])[:8])


def _slug(name: str, suffix: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join([*re.findall(r"[a-z0-9]+", plain[:80]), suffix])


def _move(old: Path, new: Path) -> None:
    if old.is_dir() and not new.exists():
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)


def _replace(course: Course, target: Path, archive: ZipFile, upload: Entries) -> None:
    """Unpacks beside the course, then swaps folders, keeping the earlier submission."""
    staging = course.root / "moodle" / ".parziale"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    for path, entry in upload.items():
        destination = staging.joinpath(*(part[-100:] for part in path.parts))
        destination.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as packed, destination.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        if path.suffix.lower() == ".zip":
            _open_inner(destination, course.limits.consegna_mb)
    earlier = course.root / "moodle/precedenti" / target.parent.name / target.name
    _move(target, next(earlier / str(n) for n in count(1) if not (earlier / str(n)).exists()))
    _move(staging, target)


def _open_inner(inner: Path, largest_mb: float) -> None:
    """A zip that cannot be opened stays as it is, and grading reports why."""
    folder = inner.with_name(f"{inner.stem}_zip")
    try:
        for path, data in archives.unpack(inner, inner.name, largest_mb).items():
            files.write(folder / path, data)
    except (UserError, OSError):
        shutil.rmtree(folder, ignore_errors=True)
    else:
        inner.unlink()
