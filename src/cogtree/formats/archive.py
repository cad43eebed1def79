"""Zip files, opened only if their contents are of a bearable size."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from cogtree import limits
from cogtree.messages import CogtreeError

# What the standard library raises for damage, encryption, methods that it lacks, and broken XML.
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError, SyntaxError)


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


@contextmanager
def open_zip(
    content: bytes, place: str, limit: int = limits.UNPACKED_BYTES
) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            limits.require_within(limit, size, "bytes when unpacked", place)
            yield archive
    except CogtreeError:
        raise
    except _FAULTS as error:
        raise CogtreeError(
            f"{place} is a damaged zip file, or cannot be unpacked here ({error}). Get it again."
        ) from error
