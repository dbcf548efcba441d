"""Files that are written whole or not at all."""

import gzip
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import IOBase
from pathlib import Path

from .._library import Error, InputError


@contextmanager
def whole_file(path: Path) -> Iterator[Callable[[str], object]]:
    """Gives the function that writes. A name that ends in .gz is compressed; a pipe or a device is kept."""
    is_stream = path == Path("/dev/stdout") or (path.exists() and not path.is_file())
    target = path if is_stream else Path(os.path.realpath(path))
    pending = target if is_stream else target.with_name(f".feynjit-{secrets.token_hex(6)}.part")
    try:
        if path.is_file() and not os.access(path, os.W_OK):
            raise PermissionError(0, "it is write-protected")
        file = open(pending, "ab" if is_stream else "xb")
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None

    @contextmanager
    def naming_the_file() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Error(f"{path}: cannot write it: {error.strerror}") from None

    with ExitStack() as cleanup:
        if not is_stream:
            cleanup.callback(pending.unlink, missing_ok=True)
        cleanup.callback(_close_quietly, file)
        stream = gzip.GzipFile("", "wb", 3, file, mtime=0) if path.suffix == ".gz" else file
        cleanup.callback(_close_quietly, stream)

        def write(text: str) -> None:
            with naming_the_file():
                stream.write(text.encode(errors="replace"))

        yield write
        with naming_the_file():
            if stream is not file:
                stream.close()
            file.flush()
            if not is_stream:
                os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, pending)
                os.replace(pending, target)


def _close_quietly(file: IOBase) -> None:
    """What is left to flush has already failed, or is no longer wanted."""
    with suppress(OSError):
        file.close()


@contextmanager
def folder_unless_empty(path: Path) -> Iterator[None]:
    """Makes a folder, and takes it away again if nothing is left in it."""
    is_new = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot create the folder: {error.strerror}") from None
    try:
        yield
    finally:
        if is_new and not any(path.iterdir()):
            path.rmdir()
