"""A digest of all that a mark depends on: the files, the lesson, the limits and the grader."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..course.lesson import Lesson
from ..course.settings import Limits
from ..io import files
from .submission import reading

PACKAGES = Path(__file__).resolve().parents[2]
DECISIVE = (
    "docente/grading/**/*.py",
    *(f"docente/course/{name}.py" for name in ("autotest", "lesson", "markers", "master", "names")),
    "docente/io/archives.py",
    "corso/personal.py",
    "corso/controlli/*.py",
    "corso/dati/*.py",
    "corso/dati/*.csv*",
    "regressione/**/*.py",
    "regressione/**/*.csv*",
)
REMARKS = re.compile(r'^ *"""(?s:.*?)"""$|^ *#.*|  # .*', re.M)


def of(lesson: Lesson, limits: Limits, place: Path, identities: list[str]) -> str:
    def parts() -> Iterator[str | bytes]:
        yield from (lesson.fingerprint, repr(replace(limits, isolamento=True)), engine())
        yield from (study["basis"] for study in lesson.studies.values())
        yield from [lesson.salt, *identities] * lesson.is_personal
        for name, path in reading.handed_in(place).items():
            size = path.stat().st_size
            yield name
            yield str(size) if size > limits.consegna_mb * 2**20 else path.read_bytes()

    return files.digest(parts())


@cache
def engine(packages: Path = PACKAGES) -> str:
    paths = [path for pattern in DECISIVE for path in sorted(packages.glob(pattern))]
    return files.digest(substance(path) for path in paths if path.stem != "experiment")


def substance(path: Path) -> str | bytes:
    """Of Python files, all but comments, docstrings and empty lines."""
    if path.suffix != ".py":
        return path.read_bytes()
    return "\n".join(filter(None, REMARKS.sub("", path.read_text("utf-8")).splitlines()))
