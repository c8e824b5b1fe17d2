"""The one place that extends or patches nbgrader, so that its commands run this engine."""

from pathlib import Path

from nbgrader.server_extensions.formgrader.handlers import template_path
from traitlets.config import Config

from ..course.folder import find_scripts
from . import converters

# On import, so that an error further down nbgrader_config.py cannot leave nbgrader's own
# autograde, which has no sandbox, in charge.
converters.take_over()


def install(c: Config) -> None:
    """Called by nbgrader_config.py."""
    find_scripts()
    c[converters.SECTION].installed = True
    c.ExportApp.plugin_class = f"{__name__}.export.Export"
    c.ExchangeFactory.setdefault("release_assignment", f"{__name__}.exchange.ReleaseAssignment")
    c.ExchangeFactory.setdefault("release_feedback", f"{__name__}.exchange.ReleaseFeedback")
    c.HTMLExporter.template_name = "formgrade_comma"
    c.HTMLExporter.extra_template_paths = [template_path]
    c.HTMLExporter.extra_template_basedirs = [str(Path(__file__).parent), template_path]
