"""The students' zip: notebooks, `corso`, and what installs them."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from . import files
from .course import PACKAGE, PACKAGED, Course
from .generate import kit_files, student_version

TOP = "corso-regressione"


def write_bundle(course: Course, lessons: list[str], output: Path) -> None:
    # From the masters: a copy in notebooks/ may have been solved to try it out.
    entries: dict[str, str | bytes] = {
        f"lezioni/{name}.ipynb": student_version(course, name) for name in lessons
    }
    entries |= {p.relative_to(PACKAGE.parent).as_posix(): p.read_bytes() for p in kit_files()}
    entries |= {path.stem: path.read_bytes() for path in PACKAGE.glob("templates/bundle/*.txt")}
    for name, original in {
        "LEGGIMI.md": "docs/studenti.md",
        "GLOSSARIO.md": "docs/glossario.md",
        "LICENSE": "LICENSE",
    }.items():
        entries[name] = (PACKAGED / original).read_bytes()
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(f"{TOP}/{name}", content)
    files.write(output, packed.getvalue())
    print(f"Dispensa: {output} ({', '.join(lessons)})")
