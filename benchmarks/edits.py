"""Changes to LLVM's source, each tied to a line of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


class BenchmarkError(RuntimeError):
    """Something that keeps a branch from being made or measured."""


@dataclass(frozen=True)
class Edit:
    """Rewrites one file, named by its path under llvm/lib."""

    file: str
    rewrite: Callable[[str], str]


def _locate(text: str, anchor: str, file: str) -> int:
    if text.count(anchor) != 1:
        raise BenchmarkError(f"{file} does not hold {anchor!r} exactly once; update the edit")
    return text.index(anchor)


def prepend(file: str, code: str) -> Edit:
    return Edit(file, lambda text: f"{code}\n{text}")


def append(file: str, code: str) -> Edit:
    return Edit(file, lambda text: f"{text}\n{code}\n")


def insert_after(file: str, anchor: str, code: str) -> Edit:
    def rewrite(text: str) -> str:
        end = _locate(text, anchor, file) + len(anchor)
        return f"{text[:end]}\n{code}\n{text[end:]}"

    return Edit(file, rewrite)


def replace_once(file: str, original: str, code: str) -> Edit:
    def rewrite(text: str) -> str:
        start = _locate(text, original, file)
        return f"{text[:start]}{code}{text[start + len(original) :]}"

    return Edit(file, rewrite)


def move_to_end(file: str, signature: str) -> Edit:
    """Moves the function whose definition starts with the signature."""

    def rewrite(text: str) -> str:
        start = _locate(text, signature, file)
        end = text.index("\n}\n", start) + len("\n}\n")
        return f"{text[:start]}{text[end:]}\n{text[start:end]}"

    return Edit(file, rewrite)
