"""A course as it lies in its folder: settings, lessons, and who attends."""
