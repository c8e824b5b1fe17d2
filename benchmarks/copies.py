"""The note of copies: on independent answers, on planted copies, and on 1,000 submissions."""

import random
import re
import time
import tomllib
from collections import Counter
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

from docente.course import examples
from docente.course.folder import PACKAGED, Course
from docente.grading.result import Result
from docente.results import copies

LESSON = Course.open(PACKAGED).lesson("04-newton-irls")
INDEPENDENT = tomllib.loads(Path(__file__).with_name("independent-answers.toml").read_text())
LOCAL_NAME = re.compile(r"^ *(\w+) = ", re.M)


def pointed_out(works):
    """{(author, other author or None): exercises}, for {author: {exercise: answer}}."""
    standings = [
        SimpleNamespace(owner=name, lesson=LESSON, is_graded=True, result=Result(answers=answers))
        for name, answers in works.items()
    ]
    return {
        (copy.first.owner, copy.second and copy.second.owner): [e.name for e in copy.exercises]
        for copy in copies.find(standings)
    }


def disguised(name, text, rng):
    """Code gets other names and comments; prose loses one word in twelve to another."""
    if not LESSON.exercises[name].is_code:
        return " ".join("cioè" if rng.random() < 1 / 12 else word for word in text.split())
    for number, local in enumerate(sorted(set(LOCAL_NAME.findall(text)))):
        text = re.sub(rf"(?<![\w.]){local}\b", f"valore{number}", text)
    return "\n".join(f"{line}  # passo {at}" for at, line in enumerate(text.split("\n")))


def planted():
    """For each copy of a single answer: the exercise, and whether it is pointed out."""
    published = {name: each.cell.without_scheme for name, each in LESSON.exercises.items()}
    for author, answers in (INDEPENDENT | {None: published}).items():
        for name in ("regressione-logistica", "certezza-sospetta"):
            copy = {name: disguised(name, answers[name], random.Random(0))}
            yield name, pointed_out(INDEPENDENT | {"copia": copy}).get(("copia", author)) == [name]


def large_class(size):
    rng, written = random.Random(0), [each["certezza-sospetta"] for each in INDEPENDENT.values()]
    words = " ".join(written).split()
    for answers in islice(examples.made_up_answers(LESSON, 0), size):
        own = {n: f"{text}\nprova = {rng.random()}" for n, text in answers.items()}
        yield own | {"certezza-sospetta": " ".join(rng.choices(words, k=150))}


if __name__ == "__main__":
    pairs = len(INDEPENDENT) * (len(INDEPENDENT) + 1) // 2
    found = pointed_out(INDEPENDENT)
    print(f"independent: {len(found)} of {pairs} pairs pointed out {found or ''}")
    for (name, is_found), count in sorted(Counter(planted()).items()):
        print(f"planted in {name}: {count} {'pointed out' if is_found else 'missed'}")
    for size in (100, 1000):
        works = {str(number): each for number, each in enumerate(large_class(size))}
        start = time.process_time()
        pointed_out(works)
        print(f"{size} submissions: {time.process_time() - start:.1f} s")
