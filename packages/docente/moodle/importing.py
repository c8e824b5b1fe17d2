"""Moodle's zip into submitted/. What a new upload replaces is kept."""

import hashlib
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from zipfile import ZipFile

from nbgrader.api import Gradebook

from .. import UserError
from ..course.folder import Course
from ..course.roster import GROUP_PREFIX, Participant, Roster
from ..grading.submission import reading
from ..io import archives, files
from ..results import gradebook, records
from . import identities, uploads
from .uploads import Upload
from .worksheet import Worksheet

LARGEST_MB, SAMPLE = 4096, 8
EARLIER = "moodle/precedenti"
NEW, REPLACED, UNCHANGED = "nuove", "sostituite", "invariate"


@dataclass
class Imported:
    outcomes: Counter[str]
    ignored: list[str]
    roster: Roster


def import_zip(course: Course, lesson: str, source: Path, sheet: Worksheet | None) -> Imported:
    with archives.opened(source, source.name, LARGEST_MB) as (archive, entries):
        found, ignored = uploads.find(source.name, entries)
        uploads.assign(found, sheet)
        _require_lesson(course, lesson, archive, found)
        roster, outcomes = Roster.load(course.root, lesson), Counter[str]()
        with source.open("rb") as stream:
            zip_digest = hashlib.file_digest(stream, "sha256").hexdigest()
        with gradebook.opened(course) as book:
            _update_roster(
                course, book, lesson, roster, identities.identify(book, roster, found, sheet)
            )
            by_owner = {roster.participants[each.members[0]].owner: each for each in found}
            known = records.of_lesson(book, lesson)
            for owner, upload in by_owner.items():
                members = [each for each in roster.participants.values() if each.owner == owner]
                target = course.folder("submitted", owner, lesson)
                # An old zip imported again must not undo a resubmission.
                is_known = any(upload.content == m.content or zip_digest in m.zips for m in members)
                outcome = NEW if not target.is_dir() else UNCHANGED if is_known else REPLACED
                if outcome == REPLACED and owner not in known:
                    # Nothing says which answers its marks by hand were for.
                    records.save(book, lesson, owner, records.Record(answers={}))
                    book.db.commit()
                if outcome != UNCHANGED:
                    _replace(course, target, archive, upload)
                for member in members:
                    member.content = member.content if outcome == UNCHANGED else upload.content
                    member.zips = sorted({*member.zips, zip_digest})
                outcomes[outcome] += 1
        roster.save()
    return Imported(outcomes, ignored, roster)


def _require_lesson(course: Course, lesson: str, archive: ZipFile, found: list[Upload]) -> None:
    """One student may hand in the wrong notebook. If several do, it is the wrong zip."""
    largest = course.limits.consegna_mb * 2**20
    entries = [e for each in found for p, e in each.entries.items() if p.suffix == ".ipynb"]
    sample = []
    for entry in [each for each in entries if each.file_size < largest][:SAMPLE]:
        with suppress(UserError):
            sample.append(reading.parse(entry.filename, archive.read(entry)))

    def copies(name: str) -> int:
        notebooks = course.lesson(name).notebooks
        return sum(any(reading.likeness(each, cells) for each in notebooks) for cells in sample)

    if len(sample) > 2 and not copies(lesson):
        for other in filter(lambda name: copies(name) > 2, course.lesson_names()):
            raise UserError(f"Lo zip contiene i notebook di {other}, non quelli di {lesson}.")


def _update_roster(
    course: Course, book: Gradebook, lesson: str, roster: Roster, people: dict[str, Participant]
) -> None:
    before = roster.participants
    for number, person in people.items():
        if number in before and before[number].student != person.student:
            for step in ("submitted", "autograded", "feedback"):
                _move(*(course.folder(step, p.student, lesson) for p in (before[number], person)))
            gradebook.reassign(book, lesson, before[number].student, person.student)
    # Another number for the same student came from another assignment's zip, and is forgotten.
    # So is a group that was once imported without the worksheet, as if it were a student.
    students = {person.student for person in people.values()}
    groups = {person.prefix for person in people.values() if person.group}
    mistaken = {
        p.student
        for n, p in before.items()
        if n not in people and p.prefix in groups and not p.group
    }
    kept = {n: p for n, p in before.items() if p.student not in students | mistaken}
    roster.participants = kept | people
    owners = {person.owner for person in roster.participants.values()}
    for folder in set(course.students(lesson)) - owners:
        if folder in students | mistaken or folder.startswith(GROUP_PREFIX):
            _set_aside(course, course.folder("submitted", folder, lesson))
    book.db.commit()
    roster.save()


def _move(old: Path, new: Path) -> None:
    if old.is_dir() and not new.exists():
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)


def _set_aside(course: Course, target: Path) -> None:
    earlier = course.root / EARLIER / target.parent.name / target.name
    _move(target, next(earlier / str(n) for n in count(1) if not (earlier / str(n)).exists()))


def _replace(course: Course, target: Path, archive: ZipFile, upload: Upload) -> None:
    """Unpacks beside the course, then swaps folders."""
    staging = course.root / "moodle" / ".parziale"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    for path, entry in upload.entries.items():
        destination = staging.joinpath(*(part[-100:] for part in path.parts))
        destination.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as packed, destination.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        if path.suffix.lower() == ".zip":
            _open_inner(destination, course.limits.consegna_mb)
    _set_aside(course, target)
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
