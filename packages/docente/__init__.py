"""The instructor's command and the nbgrader plug-ins.

Students' processes load this file, so it imports nothing.
"""

__version__ = "1.3.0"


class UserError(Exception):
    """A problem that the user can fix, told in Italian and without a traceback."""
