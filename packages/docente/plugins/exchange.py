"""What goes out through nbgrader's exchange."""

import tempfile
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from .. import UserError
from ..course.folder import Course
from ..io import files


class ReleaseAssignment(ExchangeReleaseAssignment):
    """Publishes from the masters: the copy in notebooks/ may have been solved to try it out."""

    def copy_files(self) -> None:
        from ..authoring import versions
        from ..commands.generate import publishable

        try:
            (lesson,) = publishable(
                Course(self.config, self.coursedir), [self.coursedir.assignment_id]
            )
        except UserError as error:
            self.fail(str(error))
        with tempfile.TemporaryDirectory() as self.src_path:
            files.lay_out(Path(self.src_path), versions.for_students(lesson))
            super().copy_files()


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Students fetch by the names of the notebooks that they handed in, whatever those were."""

    def copy_files(self) -> None:
        course, lesson = Course(self.config, self.coursedir), self.coursedir.assignment_id
        released = 0
        for student in course.students(lesson, self.coursedir.student_id or "*"):
            page = course.folder("feedback", student, lesson, f"{lesson}.html")
            secret = page.with_name("submission_secret.txt")
            if not (page.is_file() and secret.is_file()):
                self.log.warning("%s: senza feedback, o non ha consegnato con nbgrader.", student)
                continue
            for notebook in course.folder("submitted", student, lesson).glob("*.ipynb"):
                name = notebook_hash(secret=secret.read_text(), notebook_id=notebook.stem)
                files.write(Path(self.dest_path, f"{name}.html"), page.read_bytes())
                released += 1
        if not released:
            self.fail(
                "Non c'è feedback da rilasciare. Quello delle consegne importate da Moodle torna "
                "su Moodle, con «docente voti --foglio»."
            )
