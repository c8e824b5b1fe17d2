"""A slider that is also a still picture, for those who read without running."""

import io
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt


def cursore(disegna: Callable[[Any], None], nome: str, valori: Iterable[Any], inizio: Any) -> None:
    """Mostra `disegna(valore)`, con un cursore che sceglie il valore."""
    import ipywidgets
    from IPython.display import display

    def picture(value: Any) -> bytes:
        disegna(value)
        png = io.BytesIO()
        plt.savefig(png, format="png")
        plt.close()
        return png.getvalue()

    still = picture(inizio)
    image = ipywidgets.Image(value=still, layout={"max_width": "100%", "align_self": "flex-start"})
    options = [(f"{value:g}", value) for value in valori]
    slider = ipywidgets.SelectionSlider(options=options, value=inizio, description=nome)
    slider.observe(lambda change: setattr(image, "value", picture(change.new)), "value")
    display(ipywidgets.VBox([slider, image])._repr_mimebundle_() | {"image/png": still}, raw=True)
