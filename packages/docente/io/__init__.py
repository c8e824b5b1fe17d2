"""Files, tables, archives, markup and the terminal. Nothing here knows about a course."""
