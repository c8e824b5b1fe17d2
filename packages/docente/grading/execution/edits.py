"""Small edits of an answer, the likeliest slips first, each with its name in Italian."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.And: "and", ast.Or: "or"},
}
OPERATORS = {sign: kind for kind, sign in SIGNS.items()}
CONFUSED_SIGNS = "+ -, * /, * @, / //, ** ^, ** *, & |, and or, == !=, < <= > >="
CONFUSED_NAMES = (
    "sum mean, mean median, sum cumsum, min max, argmin argmax, min argmin, max argmax, "
    "minimum maximum, sort argsort, std var, log log2 log10, log log1p, exp log, sqrt square abs, "
    "zeros ones, ones eye, zeros_like ones_like, dot outer, any all, floor ceil round, int float, "
    "hstack vstack column_stack, inv pinv, append extend, size shape, keys values, asarray array, "
    "loc iloc"
)
CONFUSED_WORDS = "left right"
MISSING_OPTIONS = {
    "axis=0": "sum mean std var min max argmin argmax norm any all",
    "axis=1": "sum mean std var min max argmin argmax norm any all",
    "ddof=1": "std var",
    "keepdims=True": "sum mean max",
    "side='right'": "searchsorted",
    "right=True": "digitize",
    "dtype=float": "array asarray zeros_like empty_like",
    "full_matrices=False": "svd",
}
MISSING_AROUND = {
    "{}.T": "manca la trasposta di «{}»",
    "-{}": "manca un segno meno davanti a «{}»",
    "{}[:, None]": "«{}» va messo in colonna, con [:, None]",
    "{} ** 2": "«{}» va elevato al quadrato",
    "{} ** 0.5": "manca la radice quadrata di «{}»",
    "abs({})": "manca il valore assoluto di «{}»",
    "1 - {}": "serve 1 − «{0}» al posto di «{0}»",
    "{} / 2": "«{}» va diviso per 2",
    "2 * {}": "«{}» va moltiplicato per 2",
    "1 / {}": "serve il reciproco di «{}»",
}
# A new node, or several statements, and the slip that the change would mend.
Change = tuple[Any, str]


@dataclass
class Edit:
    code: str
    line: str
    slip: str


def edits(code: str) -> Iterator[Edit]:
    """Only inside functions: a constant outside them may be the very answer."""
    tree, lines = ast.parse(code), code.split("\n")
    places = list(dict.fromkeys(_places(tree)))
    seen = {ast.unparse(tree)}
    for kind in KINDS:
        for function, parent, node in places:
            for new, slip in kind(node, parent, function):
                edited = _with(tree, parent, node, new)
                if edited not in seen:
                    seen.add(edited)
                    yield Edit(edited, lines[node.lineno - 1].strip(), slip)


def _places(tree: ast.AST) -> Iterator[tuple[ast.FunctionDef, ast.AST, Any]]:
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            for parent in ast.walk(function):
                for node in ast.iter_child_nodes(parent):
                    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
                    is_read &= not (
                        isinstance(getattr(parent, "ctx", None), ast.Store)
                        and getattr(parent, "value", None) is node
                    )
                    is_remark = isinstance(parent, ast.Expr) and isinstance(node, ast.Constant)
                    if isinstance(node, ast.expr | ast.stmt) and is_read and not is_remark:
                        yield function, parent, node


def _with(tree: ast.AST, parent: ast.AST, node: ast.AST, new: Any) -> str:
    """The tree's text with one node replaced. The tree itself is left as it was."""
    for name, old in ast.iter_fields(parent):
        if old is node:
            setattr(parent, name, new)
        elif isinstance(old, list) and node in old:
            at = old.index(node)
            setattr(
                parent,
                name,
                [*old[:at], *(new if isinstance(new, list) else [new]), *old[at + 1 :]],
            )
        else:
            continue
        text = ast.unparse(tree)
        setattr(parent, name, old)
        return text
    raise LookupError(node)


def _but(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _text(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _operand(node: ast.AST) -> str:
    return f"({_text(node)})" if isinstance(node, ast.BinOp) else _text(node)


def _relatives(word: str, groups: str) -> list[str]:
    found = [group.split() for group in groups.split(", ") if word in group.split()]
    return [other for group in found for other in group if other != word]


def _instead(old: str, new: str) -> str:
    return f"c'è «{old}» dove serve «{new}»"


def _within(parent: ast.AST, slip: str) -> str:
    return f"in «{_text(parent)}» {slip}" if isinstance(parent, ast.expr | ast.keyword) else slip


def _operators(node: Any, *_: Any) -> Iterator[Change]:
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp | ast.Compare):
        old = SIGNS.get(type(node.ops[0] if isinstance(node, ast.Compare) else node.op), "")
        for sign in _relatives(old, CONFUSED_SIGNS):
            operator, slip = OPERATORS[sign](), f"in «{_text(node)}» {_instead(old, sign)}"
            if isinstance(node, ast.Compare):
                yield _but(node, ops=[operator, *node.ops[1:]]), slip
            else:
                yield _but(node, op=operator), slip
    if isinstance(node, ast.UnaryOp):
        what = "il segno meno" if isinstance(node.op, ast.USub) else "la negazione"
        yield node.operand, f"{what} davanti a «{_text(node.operand)}» è di troppo"


def _functions(node: Any, parent: ast.AST, *_: Any) -> Iterator[Change]:
    field = {ast.Attribute: "attr", ast.Name: "id"}.get(type(node))
    if field and (field == "attr" or getattr(parent, "func", None) is node):
        old = getattr(node, field)
        for new in _relatives(old, CONFUSED_NAMES):
            yield _but(node, **{field: new}), _instead(old, new)
        if (
            field == "attr"
            and old in ("sum", "mean", "copy")
            and getattr(parent, "func", None) is not node
        ):
            yield ast.Call(node, [], []), f"mancano le parentesi dopo «{old}»"
    if isinstance(node, ast.Call):
        name = _text(node.func).rpartition(".")[2]
        given = {keyword.arg for keyword in node.keywords}
        for option, functions in MISSING_OPTIONS.items():
            key, value = option.split("=")
            if name in functions.split() and key not in given:
                added = ast.keyword(key, ast.parse(value, mode="eval").body)
                yield _but(node, keywords=[*node.keywords, added]), f"a «{name}» manca {option}"


def _constants(node: Any, parent: ast.AST, *_: Any) -> Iterator[Change]:
    value = node.value if isinstance(node, ast.Constant) else None
    called = _text(parent.func) if isinstance(parent, ast.Call) else ""
    if isinstance(value, bool):
        yield ast.Constant(not value), _instead(str(value), str(not value))
    elif isinstance(value, str):
        for word in _relatives(value, CONFUSED_WORDS):
            yield ast.Constant(word), _instead(value, word)
    elif isinstance(value, float) and 0 < value < 0.2 and isinstance(parent, ast.Compare):
        yield ast.Constant(1e-9), f"la soglia {value:g} è troppo grande"
    elif isinstance(value, int | float):
        if called == "range" and 1 < value < 50:
            yield ast.Constant(100), f"{value} iterazioni non bastano"
        operator = getattr(parent, "op", None) if isinstance(parent, ast.BinOp) else None
        # Adding 0 or multiplying by 1 is better told as dropping the term.
        neutral = 0 if isinstance(operator, ast.Add | ast.Sub) else 1 if operator else None
        halves = [] if called == "range" or isinstance(parent, ast.keyword) else [0.5]
        for new in dict.fromkeys([value - 1, value + 1, 0, 1, 2, *halves]):
            if new >= 0 and new not in (value, neutral):
                yield ast.Constant(new), _within(parent, _instead(f"{value:g}", f"{new:g}"))


def _statements(node: Any, parent: ast.AST, function: ast.FunctionDef) -> Iterator[Change]:
    if node is function.body[-1] and isinstance(node, ast.Expr):
        yield ast.Return(node.value), "manca return"
    if node is function.body[-1] and isinstance(node, ast.Assign):
        yield [node, ast.Return(node.targets[0])], "dopo questa riga manca return"
    match node:
        case ast.Return(value=ast.Name(id=name)) if "self" in _text(function.args).split(", "):
            kept = ast.parse(f"self.{name} = {name}").body
            yield kept, f"«{name}» viene restituito, ma non salvato in self.{name}"
        case (
            ast.For(body=[*first, ast.Return() as last])
            | ast.While(body=[*first, ast.Return() as last])
        ) if first:
            yield (
                [_but(node, body=first), last],
                "il return sta dentro questo ciclo, e lo ferma al primo giro",
            )
        case ast.Assign(targets=[_, _, *_]):
            apart = [_but(node, targets=[target]) for target in node.targets]
            yield apart, "i nomi indicano lo stesso oggetto: ne serve uno per ciascuno"
        case ast.Assign(targets=[target], value=value):
            if isinstance(value, ast.Name | ast.Attribute):
                copied = ast.Call(ast.Attribute(value, "copy"), [], [])
                yield (
                    _but(node, value=copied),
                    f"l'assegnazione non copia «{_text(value)}»: serve .copy()",
                )
            if isinstance(parent, ast.For | ast.While) and isinstance(target, ast.Name):
                yield ast.AugAssign(target, ast.Add(), value), _instead("=", "+=")
        case ast.AugAssign(target=target, op=operator, value=value):
            fresh = ast.Assign([target], ast.BinOp(target, operator, value), lineno=0)
            yield (
                fresh,
                f"l'operazione modifica «{_text(target)}» sul posto, invece di farne uno nuovo",
            )
        case ast.BinOp(left=left, op=ast.Pow(), right=right) if _text(right) == "-1":
            inverse = ast.parse(f"np.linalg.inv({_text(left)})", mode="eval").body
            yield inverse, "«** -1» inverte ogni elemento, non la matrice"


def _order(node: Any, *_: Any) -> Iterator[Change]:
    def swapped(a: ast.AST, b: ast.AST) -> str:
        return f"«{_text(a)}» e «{_text(b)}» sono scambiati"

    match node:
        case ast.Call(args=[a, b, *rest]):
            yield _but(node, args=[b, a, *rest]), swapped(a, b)
        case ast.Tuple(elts=[a, b]) | ast.List(elts=[a, b]):
            yield _but(node, elts=[b, a]), swapped(a, b)
        case ast.BinOp(left=a, op=operator, right=b):
            if not isinstance(operator, ast.Add | ast.Mult):
                yield _but(node, left=b, right=a), swapped(a, b)
            regrouped = []
            if isinstance(a, ast.BinOp):
                regrouped.append(ast.BinOp(a.left, a.op, ast.BinOp(a.right, operator, b)))
            if isinstance(b, ast.BinOp):
                regrouped.append(ast.BinOp(ast.BinOp(a, operator, b.left), b.op, b.right))
            for new in regrouped:
                yield new, f"le parentesi non sono a posto: serve «{_text(new)}»"


def _surplus(node: Any, parent: ast.AST, *_: Any) -> Iterator[Change]:
    match node:
        case ast.Attribute(value=value, attr="T"):
            yield value, f"«{_text(value)}» non va trasposta"
        case ast.BinOp(left=left, op=operator, right=right):
            sign = SIGNS.get(type(operator), "")
            yield left, f"«{sign} {_operand(right)}» è di troppo"
            yield right, f"«{_operand(left)} {sign}» è di troppo"
        case ast.Subscript(value=value):
            yield value, _instead(_text(node), _text(value))
        case ast.Call(func=function, args=arguments, keywords=keywords):
            for inner in [
                *arguments[:1],
                *([function.value] if isinstance(function, ast.Attribute) else []),
            ]:
                if _text(inner).partition(".")[0] != "np" or isinstance(
                    inner, ast.Call | ast.BinOp
                ):
                    yield inner, f"«{_text(function).rpartition('.')[2]}» è di troppo"
            for keyword in keywords:
                others = [each for each in keywords if each is not keyword]
                yield _but(node, keywords=others), f"«{_text(keyword)}» è di troppo"
        case ast.Assign() | ast.AugAssign() | ast.If() | ast.Break() | ast.Raise():
            yield ast.Pass(), "questa istruzione è di troppo"


def _counts(node: Any, parent: ast.AST, *_: Any) -> Iterator[Change]:
    called = _text(parent.func).rpartition(".")[2] if isinstance(parent, ast.Call) else ""
    is_bound = called in ("range", "arange") and node in getattr(parent, "args", [])
    is_divisor = isinstance(getattr(parent, "op", None), ast.Div) and _text(node).startswith("len(")
    if (is_bound or is_divisor or isinstance(parent, ast.Slice)) and type(node) is not ast.Constant:
        for operator in (ast.Add(), ast.Sub()):
            new = ast.BinOp(node, operator, ast.Constant(1))
            yield new, _instead(_text(node), _text(new))
    match node:
        case ast.Call(func=ast.Name(id="round" | "int" as old), args=[value]):
            up = ast.parse(f"int(np.ceil({_text(value)}))", mode="eval").body
            yield up, f"«{_text(value)}» va arrotondato per eccesso, non con «{old}»"


def _variables(node: Any, parent: ast.AST, function: ast.FunctionDef) -> Iterator[Change]:
    if (
        isinstance(node, ast.Name)
        and getattr(parent, "func", None) is not node
        and node.id not in ("np", "self")
    ):
        stored = [
            n
            for n in ast.walk(function)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
        known = [a.arg for a in function.args.args] + [
            n.id for n in stored if n.lineno <= node.lineno
        ]
        for name in dict.fromkeys(known):
            if name not in (node.id, "self", "_"):
                yield ast.Name(name), _within(parent, _instead(node.id, name))


def _omissions(node: Any, parent: ast.AST, *_: Any) -> Iterator[Change]:
    # A negated index counts from the end, and would pass by accident.
    is_index = isinstance(parent, ast.Slice) or _text(getattr(parent, "func", node)) == "range"
    is_value = isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript) and not is_index
    if (
        is_value
        and getattr(parent, "func", None) is not node
        and not isinstance(parent, ast.Attribute | ast.Expr)
    ):
        for form, slip in MISSING_AROUND.items():
            yield (
                ast.parse(form.format(f"({_text(node)})"), mode="eval").body,
                slip.format(_text(node)),
            )


KINDS: list[Callable[..., Iterator[Change]]] = [
    _statements,
    _operators,
    _functions,
    _order,
    _constants,
    _counts,
    _surplus,
    _variables,
    _omissions,
]
