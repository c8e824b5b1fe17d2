"""The global names that a cell binds and reads."""

import symtable
import warnings
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

_ipython = TransformerManager()


@lru_cache(maxsize=512)
def names(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Both are empty for a cell that is not Python."""
    # The body of %%time and its like is ordinary code.
    while text.lstrip().startswith("%%"):
        text = text.lstrip().partition("\n")[2]
    top = _table(text) or _table(text, magics=True)
    if top is None:
        return frozenset(), frozenset()
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    read, tables = set(), [top]
    for table in tables:
        tables += table.get_children()
        read |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return frozenset(bound), frozenset(read)


def _table(text: str, magics: bool = False) -> symtable.SymbolTable | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return symtable.symtable(_ipython.transform_cell(text) if magics else text, "", "exec")
    except Exception:
        return None
