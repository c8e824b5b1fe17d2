from copies import INDEPENDENT, planted, pointed_out
from support import CLASS, LESSON, NAME, QUESTION, cells, docente, feedback, standings, submit

from docente.course.roster import Participant, Roster


def test_independent_answers_are_not_pointed_out_and_disguised_copies_are():
    assert len(INDEPENDENT) > 5 and pointed_out(INDEPENDENT) == {}
    found = list(planted())
    assert (QUESTION, False) not in found
    # The shortest classes are no evidence.
    assert found.count((CLASS, True)) >= 6


def test_the_instructor_alone_sees_copies_and_marks_stay(course):
    first, second, third, *_ = INDEPENDENT.values()
    odd = "def dimezza(f, w, d):\n    t = [2.0**-k for k in range(30)]\n"
    odd += "    v = [f(w + s * d) for s in t]\n    return w + t[int(np.argsort(v)[1])] * d"
    handed_in = {
        "a": cells(**LESSON.model_answers),
        "b": cells(**first | {"dimezzamento": odd}),
        "c": cells(**second | {"dimezzamento": odd.replace("v", "valori")}),
        "moodle-gruppo-3": cells(**third),
    }
    roster = Roster.load(course.root, NAME)
    for name in "abcde":
        roster.participants[name] = Participant(name, name, group="moodle-gruppo-3" * (name > "c"))
    roster.save()
    for owner, notebook in handed_in.items():
        submit(course, owner, notebook)

    listed = docente(course, "correggi").partition("Somiglianze")[2].splitlines()[1:]
    assert listed[:3] == [
        f"- {NAME}: a e la soluzione pubblicata, in «{CLASS}», «{QUESTION}».",
        f"- {NAME}: b e c, in «dimezzamento».",
        "",
    ]
    report = (course.root / "rapporti" / f"{NAME}.html").read_text()
    assert report.count('class="pair"') == 3
    assert standings(course)["a"].score.automatic == 26 and not standings(course)["a"].score.holds
    assert "pubblicata" not in feedback(course, "a")
