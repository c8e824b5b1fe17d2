"""Who is who in one of Moodle's assignments, and what Moodle says of them: moodle/<lesson>.json."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..io import files

GROUP_PREFIX = "moodle-gruppo-"
NO_GROUP = f"{GROUP_PREFIX}0"
NUMBER_PREFIX = "matricola-"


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
    # In group work, the folder in submitted/ that holds the group's one submission.
    group: str = ""
    group_name: str = ""
    seconds_late: float = 0
    draft: bool = False
    handed_in_at: str = ""
    # The marks that we wrote in the worksheet, oldest first, as shares of the maximum.
    written: list[float] = field(default_factory=list)
    # We sent a feedback page and no mark, which leaves an empty grade in Moodle.
    has_empty_grade: bool = False
    # A mark in Moodle that we did not write.
    changed: float | None = None
    changed_at: str = ""

    def give_up_change(self) -> None:
        """The mark changed in Moodle may be overwritten, like one of ours."""
        if self.changed is not None:
            self.written, self.changed = [self.changed], None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student})"

    @property
    def owner(self) -> str:
        return self.group or self.student

    @property
    def is_known_elsewhere(self) -> bool:
        """Whether other lessons give this student the same identity."""
        return bool(self.email) or self.student.startswith(NUMBER_PREFIX)


@dataclass
class Roster:
    path: Path
    participants: dict[str, Participant] = field(default_factory=dict)

    @classmethod
    def load(cls, root: Path, lesson: str) -> "Roster":
        path = root / "moodle" / f"{lesson}.json"
        stored = files.read_json(path, {"participants": {}})["participants"]
        return cls(path, {number: Participant(**each) for number, each in stored.items()})

    def save(self) -> None:
        stored = {number: asdict(each) for number, each in self.participants.items()}
        files.write_json(self.path, {"participants": stored})

    @property
    def by_student(self) -> dict[str, Participant]:
        return {each.student: each for each in self.participants.values()}
