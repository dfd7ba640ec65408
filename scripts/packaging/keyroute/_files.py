"""Turns a test's data into files, and files into lines."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Union

Data = Union[str, Iterable[str], "os.PathLike[str]"]
"""Text, lines, or a local file or folder."""


def place(data: Data, path: Path) -> None:
    """Makes the data readable at a new path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(data, os.PathLike):
        path.symlink_to(Path(data).resolve(strict=True))
        return
    if isinstance(data, bytes):
        raise TypeError("give text, lines or a Path, not bytes")
    text = data if isinstance(data, str) else "".join(line.removesuffix("\n") + "\n" for line in data)
    path.write_bytes(text.encode(errors="surrogateescape"))


def lines_of(text: bytes) -> list[str]:
    return [line.decode(errors="surrogateescape") for line in text.splitlines()]
