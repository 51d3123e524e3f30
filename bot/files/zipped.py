"""The JSON members of a zip."""

import copy
import zipfile
import zlib

import zstandard

from bot.files.source import Source
from bot.translation import say

_ZSTANDARD = 93
"""A method of compression, which `zipfile` knows only from Python 3.14."""


def json_members(source: Source, head: bytes) -> dict[str, bytes]:
    """By their names. A workbook is a zip too, and has none."""
    if not head.startswith(b"PK\x03\x04") or not zipfile.is_zipfile(source.path):
        return {}
    try:
        with zipfile.ZipFile(source.path) as archive:
            members = {
                each.filename: each
                for each in archive.infolist()
                if each.filename.endswith((".json", ".jsonl"))
                and not each.filename.startswith(("__MACOSX/", "xl/"))
            }
            source.check_size(sum(each.file_size for each in members.values()))
            return {name: _content(archive, each) for name, each in members.items()}
    except (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, OSError, RuntimeError):
        raise source.refusal(
            say("The zip is damaged, or has a password. Send the JSON that it holds.")
        ) from None


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type != _ZSTANDARD:
        with archive.open(member) as file:
            return file.read(member.file_size)
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC  # It is that of the unpacked bytes.
    with archive.open(packed) as file:
        reader = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        content = reader.read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile
    return content
