"""I riferimenti dei controlli: uno per esercizio, con il suo nome e i suoi argomenti."""

from .analyses import *  # noqa: F403
from .derivations import *  # noqa: F403
from .least_squares import *  # noqa: F403
from .likelihood import *  # noqa: F403
from .project import *  # noqa: F403
from .values import *  # noqa: F403
