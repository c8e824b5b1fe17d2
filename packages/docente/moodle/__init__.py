"""Moodle's zip in; its grading worksheet and feedback zip out."""
