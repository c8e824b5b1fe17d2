"""Opening zip files that somebody else made."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath

from . import UserError

MOST_ENTRIES = 20_000


def is_clutter(path: PurePosixPath) -> bool:
    """What macOS, Jupyter and Python leave beside a user's files."""
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in path.parts)


@contextmanager
def opened(
    source: Path | bytes, name: str, largest_mb: float
) -> Iterator[tuple[zipfile.ZipFile, dict[PurePosixPath, zipfile.ZipInfo]]]:
    """The archive and its files. It is refused from its index, before anything is unpacked."""
    try:
        with zipfile.ZipFile(
            io.BytesIO(source) if isinstance(source, bytes) else source
        ) as archive:
            entries = archive.infolist()
            if len(entries) > MOST_ENTRIES:
                raise UserError(f"L'archivio «{name}» contiene più di {MOST_ENTRIES} file.")
            if sum(entry.file_size for entry in entries) > largest_mb * 2**20:
                raise UserError(
                    f"L'archivio «{name}», aperto, supera il limite di {largest_mb} MB."
                )
            found = {}
            for entry in entries:
                path = PureWindowsPath(entry.filename)
                if path.anchor or ".." in path.parts:
                    raise UserError(
                        f"L'archivio «{name}» ha una voce che uscirebbe dalla cartella: "
                        f"«{entry.filename}»."
                    )
                if not entry.filename.endswith(("/", "\\")):
                    found[PurePosixPath(*path.parts)] = entry
            yield archive, found
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise UserError(
            f"«{name}» non è uno zip leggibile: è rovinato o ha una password."
        ) from error


def unpack(data: Path | bytes, name: str, largest_mb: float) -> dict[PurePosixPath, bytes]:
    with opened(data, name, largest_mb) as (archive, entries):
        return {
            path: archive.read(entry) for path, entry in entries.items() if not is_clutter(path)
        }
