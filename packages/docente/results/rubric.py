"""A marking scheme's lines, as items that an answer earns or misses."""

import re
from dataclasses import dataclass

from ..course.lesson import Exercise

BULLET = re.compile(r"^(?:[-*+]|\d+[.)])\s+")
NUMBER = r"(?P<points>[-−+]?\d+(?:[.,]\d+)?)"
UNIT = r"(?:punt[oi]|points?|pts?|marks?|p)\b\.?"
# «1 punto: text», «+1 text», or «text (2 punti)».
FORMS = [
    re.compile(rf"[*(\[]*{NUMBER}\s*(?:{UNIT}[*)\]]*\s*[:–-]?|[*)\]]*:)\**\s*(?P<text>.+)", re.I),
    re.compile(rf"(?=[-−+]){NUMBER}\s+(?P<text>.+)"),
    re.compile(rf"(?P<text>.+?)\s*[(\[:]\s*{NUMBER}\s*{UNIT}[)\]]?\.?", re.I),
]


@dataclass
class Item:
    points: float
    text: str


def items(exercise: Exercise) -> list[Item]:
    """Nine at most, one a number key."""
    found = []
    for line in exercise.cell.scheme.splitlines():
        matches = (form.fullmatch(BULLET.sub("", line.strip())) for form in FORMS)
        if match := next(filter(None, matches), None):
            points = float(match["points"].replace(",", ".").replace("−", "-"))
            found.append(Item(points, match["text"].strip()))
    return found if len(found) <= 9 else []
