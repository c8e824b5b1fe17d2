"""Opening zip files that somebody else made."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from .. import UserError

MOST_ENTRIES = 20_000
UTF8_FLAG = 0x800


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
                path = PureWindowsPath(_name(entry))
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


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and Windows in the zip format's own code."""
    name = entry.filename
    if not entry.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


def unpack(data: Path | bytes, name: str, largest_mb: float) -> dict[PurePosixPath, bytes]:
    with opened(data, name, largest_mb) as (archive, entries):
        return {
            path: archive.read(entry) for path, entry in entries.items() if not is_clutter(path)
        }


def pack(entries: Mapping[str, str | bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return packed.getvalue()
