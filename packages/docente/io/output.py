"""A folder that a command fills: it replaces or removes what it wrote, and nothing else."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import files


@dataclass
class Output:
    folder: Path
    # Lists the files written, with their digests.
    manifest: Path
    # Whether a file that the manifest does not list is one of ours all the same.
    recognises: Callable[[Path], bool]

    def others(self, names: Iterable[str]) -> list[str]:
        """Those of these files that somebody else has written or changed."""
        written = files.read_json(self.manifest, {})

        def is_ours(name: str, path: Path) -> bool:
            if name not in written:
                return self.recognises(path)
            return path.is_file() and content_digest(name, path.read_bytes()) == written[name]

        paths = {name: self.folder / name for name in sorted(names)}
        return [name for name, path in paths.items() if path.exists() and not is_ours(name, path)]

    def fill(self, wanted: dict[str, bytes]) -> list[Path]:
        """Returns the files that were left as they are, because they are somebody's work."""
        written = files.read_json(self.manifest, {})
        digests = {name: content_digest(name, data) for name, data in wanted.items()}
        names = {*written, *wanted, *(path.name for path in self.folder.glob("*.ipynb"))}
        kept = [
            name
            for name in self.others(names)
            if digests.get(name) != content_digest(name, (self.folder / name).read_bytes())
        ]
        for name in names.difference(kept):
            if name in wanted:
                files.write(self.folder / name, wanted[name])
                written[name] = digests[name]
            elif ".." not in Path(name).parts and not Path(name).is_absolute():
                self._remove(Path(name))
                written.pop(name, None)
        files.write_json(self.manifest, written)
        return [self.folder / name for name in kept]

    def _remove(self, name: Path) -> None:
        (self.folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for emptied in name.parents:
                (self.folder / emptied).rmdir()


def content_digest(name: str, data: bytes) -> str:
    """Jupyter saves a notebook that was only opened, so only its cells' text counts."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):
            texts = ("".join(cell["source"]) for cell in json.loads(data)["cells"])
            return files.digest(filter(None, texts))
    return files.digest([data])
