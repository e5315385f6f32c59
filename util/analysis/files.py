"""Writes files whole or not at all."""

from __future__ import annotations

import errno
import os
from pathlib import Path

from .command import InputError, ResourceError


def _failure(path: Path, error: OSError) -> Exception:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
    return (ResourceError if full else InputError)(f"cannot write {path}: {error.strerror}")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _failure(path, error) from None


def write_files(contents: dict[Path, bytes]) -> None:
    """Replaces no file until all the new ones are on the disk."""
    temporaries = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in contents}
    try:
        for path, data in contents.items():
            with temporaries[path].open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, temporary in temporaries.items():
            temporary.replace(path)
    except OSError as error:
        raise _failure(path, error) from None
    finally:
        for temporary in temporaries.values():
            if os.path.lexists(temporary):
                temporary.unlink()
