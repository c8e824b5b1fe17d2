"""Who each of Moodle's participant numbers is, for one lesson: moodle/<lesson>.json."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .. import files
from ..course import Course


@dataclass
class Participant:
    student: str
    name: str
    email: str = ""
    # How this participant's entries start in Moodle's zip; the feedback goes back under it.
    prefix: str = ""
    # Digests of the files last imported, and of every zip that they have come in.
    content: str = ""
    zips: list[str] = field(default_factory=list)


@dataclass
class Registry:
    path: Path
    participants: dict[str, Participant] = field(default_factory=dict)

    @classmethod
    def load(cls, course: Course, lesson: str) -> "Registry":
        path = course.root / "moodle" / f"{lesson}.json"
        if not path.is_file():
            return cls(path)
        stored = json.loads(path.read_bytes())
        people = {number: Participant(**each) for number, each in stored["participants"].items()}
        return cls(path, people)

    def save(self) -> None:
        stored = {name: value for name, value in asdict(self).items() if name != "path"}
        files.write(self.path, json.dumps(stored, ensure_ascii=False, indent=1))
