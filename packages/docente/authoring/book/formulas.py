"""TeX as elements for MathJax. A displayed formula comes in pieces, so that it can wrap."""

import re

from bs4 import Tag

from .page import element

TAG = re.compile(r"\\tag\*?\{([^{}]+)\}")
DELIMITED = re.compile(r"(\$\$|\$|\\\\\(|\\\\\[)(.*?)(?:\1|\\\\[)\]])", re.S)
INDIVISIBLE = re.compile(
    r"\\begin\{(?:align|alignat|equation|eqnarray|gather|multline)\*?\}"
    r"|\\(?:over|choose|color|(?:re)?newcommand|def)\b|%"
)
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
OPENING = {"{", "(", "[", r"\{", r"\left", r"\begin"}
CLOSING = {"}", ")", "]", r"\}", r"\right", r"\end"}
SPACES = {r"\qquad", r"\quad"}
# After anything else an operator is a sign, as in `= -x`, or part of a symbol, as in `x^+`.
OPERAND = re.compile(r"(?:[\w)\]}|']|\\[,;])(?<!_)(?<!\\le)(?<!\\ge)(?<!\\approx)(?<!\\not)\s*$")
# Where a line may break, from the best place to the worst.
BREAKS = [SPACES, {"=", r"\approx", r"\le", r"\ge"}, {"+", "-"}]


def formula(source: str) -> Tag:
    """`source` has its delimiters, or is an environment."""
    opening, tex = found.groups() if (found := DELIMITED.fullmatch(source)) else ("$$", source)
    if opening in ("$", r"\\("):
        return element("span", rf"\({tex}\)", class_="math")
    numbers = TAG.findall(tex)
    anchors = [element("span", id=f"eq-{number}", class_="numero") for number in numbers]
    if len(numbers) > 1 or INDIVISIBLE.search(tex):
        shown = element("span", rf"\[{tex}\]", class_="math intera")
    else:
        shown = _pieces(TAG.sub("", tex), BREAKS)
        for anchor, number in zip(anchors, numbers, strict=True):
            anchor.string = f"({number})"
    return element("span", shown, *anchors, class_="formula")


def _pieces(tex: str, breaks: list[set[str]]) -> Tag:
    if not breaks:
        return element("span", rf"\(\displaystyle {tex}\)", class_="math")
    parts, depth = [""], 0
    for token in TOKEN.findall(tex):
        may_break = depth == 0 and token in breaks[0]
        if may_break and token in SPACES:
            parts.append("")
        elif may_break and OPERAND.search(parts[-1]):
            # The empty group keeps the space before the operator.
            parts.append("{}" + token)
        else:
            parts[-1] += token
        depth += (token in OPENING) - (token in CLOSING)
    inner = [_pieces(part, breaks[1:]) for part in parts if part.strip()]
    return element("span", *inner, class_=f"pezzi-{len(breaks)}")
