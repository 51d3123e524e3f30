"""A file as plain bytes on disk, unpacked and known to be within the limit."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, BinaryIO

from bot.errors import Refusal, TooLarge
from bot.phrases import labelled
from bot.scratch import scratch_folder, when_full
from bot.translation import say

_CHUNK = 2**20
_HEAD_BYTES = 2**17
LONGEST_LINE = 2**22
"""Of a TREC or a delimited file. JSON may be one line of any length."""
_GZIP = b"\x1f\x8b"


def past_bom(stream: BinaryIO) -> BinaryIO:
    """The same stream, placed after its byte-order mark if it has one."""
    if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        stream.seek(0)
    return stream


@dataclass(frozen=True)
class Source:
    path: str
    name: str
    most_bytes: int
    progress: Callable[[str, float], None]
    passages: dict[str, str] = field(default_factory=dict, compare=False)
    """Those read so far whose IDs are cut short, each with its whole text."""

    @property
    def size(self) -> int:
        return Path(self.path).stat().st_size

    def open(self) -> BinaryIO:
        return past_bom(Path(self.path).open("rb"))

    def head(self) -> bytes:
        with self.open() as file:
            return file.read(_HEAD_BYTES)

    def check_is_text(self, head: bytes) -> None:
        if b"\0" in head:
            raise self.not_utf8()

    def rest_of_line(self, file: BinaryIO) -> bytes:
        """A file whose lines end with a lone carriage return has no end of line to find."""
        rest = file.readline(LONGEST_LINE)
        if len(rest) < LONGEST_LINE:
            return rest
        if b"\r" not in rest:
            raise self.line_too_long()
        return rest + file.readline()

    def line_too_long(self) -> Refusal:
        return TooLarge(
            self.about(
                say(
                    "A line is over the limit of {longest_line:,} bytes. Did it lose its line "
                    "breaks?",
                    longest_line=LONGEST_LINE,
                )
            )
        )

    def open_text(self) -> IO[str]:
        return io.TextIOWrapper(self.open(), "utf-8", newline="")

    def refusal(self, cause: str, line: int | None = None) -> Refusal:
        return Refusal(self.about(cause, line))

    @contextmanager
    def named_in_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise self.refusal(str(refusal)) from None

    def about(self, words: str, line: int | None = None) -> str:
        if line:
            return say("{name}, line {line}: {words}", name=self.name, line=line, words=words)
        return labelled(self.name, words)

    def not_utf8(self) -> Refusal:
        with self.open() as file:
            bad = (n for n, line in enumerate(file, 1) if "\ufffd" in line.decode(errors="replace"))
            return self.refusal(
                say("This is not UTF-8 text. Save it as UTF-8 (in Excel, as “CSV UTF-8”)."),
                next(bad, 1),
            )

    def check_size(self, size: int) -> None:
        if size > self.most_bytes:
            raise TooLarge(
                self.about(
                    say(
                        "Unpacked, it is over the limit of {most_bytes:,} bytes. Cut it to the "
                        "depth that you measure, or raise EVALBOT_MAX_FILE_BYTES.",
                        most_bytes=self.most_bytes,
                    )
                )
            )


@contextmanager
def unpacked(source: Source) -> Iterator[Source]:
    """Standard input, a pipe and a gzip are copied to a file, which can be read more than once."""
    with ExitStack() as cleanup:
        try:
            source = replace(source, path=str(Path(source.path).expanduser()))
            if source.path == "-":
                if sys.stdin is None:
                    raise Refusal(
                        say("Standard input is closed. Pipe the file in, or give its path.")
                    )
                source = _copied(
                    replace(source, name=say("standard input")), sys.stdin.buffer, cleanup
                )
            elif not Path(source.path).is_file():
                source = _copied(
                    source, cleanup.enter_context(Path(source.path).open("rb")), cleanup
                )
            source.check_size(source.size)
            with source.open() as file:
                if file.read(2) == _GZIP:
                    source = _copied(source, cleanup.enter_context(gzip.open(source.path)), cleanup)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise source.refusal(say("The gzip is damaged or cut short. Make it again.")) from None
        except (OSError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise source.refusal(say("It can't be read: {cause}.", cause=cause)) from None
        try:
            yield source
        except UnicodeDecodeError:
            raise source.not_utf8() from None
        finally:
            source.progress(source.name, 1.0)


def _copied(source: Source, stream: IO[bytes] | gzip.GzipFile, cleanup: ExitStack) -> Source:
    path = cleanup.enter_context(scratch_folder()) / "unpacked"
    with when_full(), path.open("wb") as copy:
        while chunk := stream.read(_CHUNK):
            source.check_size(copy.tell() + len(chunk))
            copy.write(chunk)
    return replace(source, path=str(path))
