"""Asking for files."""

from dataclasses import dataclass


@dataclass(frozen=True)
class UploadForm:
    suite: str
