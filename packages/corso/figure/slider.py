"""A slider over frames drawn in advance: it needs no kernel, and outlives the one that drew it."""

import base64
import io
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import matplotlib.pyplot as plt
from PIL import Image

DOTS = 150
MOVE = (
    "const all=this.closest('.cursore').querySelectorAll('img');"
    "all.forEach((each,at)=>each.style.display=at==this.value?'':'none');"
    "this.nextSibling.textContent=all[this.value].title"
)
# From a notebook that was run elsewhere, Jupyter takes out the script and this style alike.
IF_DEAD = "<style>.cursore i{display:none}</style> <i>(per muoverlo, esegui il notebook)</i>"


def cursore(disegna: Callable[[Any], None], nome: str, valori: Iterable[Any], inizio: Any) -> None:
    """Mostra `disegna(valore)`, con un cursore che sceglie il valore."""
    from IPython.display import display

    values = list(valori)
    start, frames, pictures = values.index(inizio), [], []
    for value in values:
        disegna(value)
        width, label = round(100 * plt.gcf().get_figwidth()), escape(f"{nome} = {value:g}")
        frames.append(_frame())
        pictures.append(
            f'<img src="data:image/png;base64,{frames[-1]}" alt="{label}" title="{label}" '
            f'width="{width}" style="max-width:100%{";display:none" * (value != inizio)}">'
        )
    html = (
        f'<div class="cursore"><div><input type="range" max="{len(values) - 1}" value="{start}" '
        f'aria-label="{escape(nome)}" style="width:220px;margin-right:1em" oninput="{MOVE}" '
        f"data-lm-suppress-shortcuts><span>{escape(nome)} = {inizio:g}</span>{IF_DEAD}</div>"
        f"{''.join(pictures)}</div>"
    )
    display({"text/html": html, "image/png": frames[start]}, raw=True)


def _frame() -> str:
    drawn, packed = io.BytesIO(), io.BytesIO()
    plt.savefig(drawn, format="png", dpi=DOTS, pil_kwargs={"compress_level": 0})
    plt.close()
    # A palette makes the picture a third of the size.
    Image.open(drawn).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(packed, "png")
    return base64.b64encode(packed.getvalue()).decode()
