"""The students' zip: notebooks, `corso`, and what installs them."""

import secrets
from pathlib import Path

from ..course.folder import PACKAGE, PACKAGED
from ..course.lesson import Lesson
from ..io import archives
from . import versions

TOP = "corso-regressione"
TEMPLATES = Path(__file__).with_name("templates")
GUIDES = {
    "LEGGIMI.md": "docs/studenti.md",
    "LICENSE": "LICENSE",
}


def folder_of(lesson: Lesson) -> str:
    """A lesson that is more than one notebook gets a folder of its own."""
    is_alone = [each.name for each in lesson.notebooks] == [lesson.name] and not lesson.files
    return "lezioni" if is_alone else f"lezioni/{lesson.name}"


def bundle(lessons: list[Lesson]) -> bytes:
    # From the masters: a copy in notebooks/ may have been solved to try it out.
    contents = {
        f"{folder_of(lesson)}/{name}": data
        for lesson in lessons
        for name, data in versions.for_students(lesson).items()
    }
    # Each bundle has its own folder, so unpacking a later one overwrites nobody's work.
    ends = dict.fromkeys(each.name.partition("-")[0] for each in lessons[:1] + lessons[-1:])
    folder = f"lezioni/{'-'.join(ends)}_{secrets.token_hex(3)}"
    entries = {name.replace("lezioni", folder, 1): data for name, data in contents.items()}
    entries |= {
        p.relative_to(PACKAGE.parent).as_posix(): p.read_bytes() for p in versions.kit_files()
    }
    entries |= {path.stem: path.read_bytes() for path in TEMPLATES.glob("bundle/*.txt")}
    entries |= {name: (PACKAGED / original).read_bytes() for name, original in GUIDES.items()}
    return archives.pack({f"{TOP}/{name}": data for name, data in entries.items()})
