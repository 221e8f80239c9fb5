"""A dump as a stream of UTF-8 blocks, whatever archive and compression it comes in."""

import bz2
import codecs
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path, PurePath
from typing import IO, Any

import numpy as np
import pyarrow as pa
from backports import zstd
from isal import igzip, isal_zlib

from io_pipeline.errors import UserError
from io_pipeline.ingest.paths import includes_beside, includes_name, is_paperwork, without_side_files

HEAD_BYTES = 2**20
BLOCK_BYTES = 2**25
MAX_RECORD_BYTES = 2**24

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": igzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    # Pushshift's dumps use a 2 GB window, which decoders refuse unless told.
    ".zst": lambda file: zstd.open(file, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_BROKEN_STREAM: tuple[Any, ...] = (
    EOFError, OSError, zipfile.BadZipFile, zlib.error, isal_zlib.error, lzma.LZMAError, zstd.ZstdError,
    pa.ArrowInvalid,
)  # fmt: skip


@dataclass(frozen=True)
class Dump:
    """A file, or one member of a zip file."""

    path: Path
    member: str | None = None
    # The users and the original tweets that go with a page of academictwitteR's.
    includes: "Dump | None" = None

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def suffix(self) -> str:
        """The file type under any compression: .csv for posts.csv.gz."""
        name = PurePath(str(self).lower())
        return (name.with_suffix("") if name.suffix in _DECOMPRESSORS else name).suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._open_alone() as stream:
            if not self.includes:
                yield stream
                return
            # Together they are the page that the API sent.
            with self.includes.open() as includes, naming_faults(self):
                parts = tuple(one.read(MAX_RECORD_BYTES).removeprefix(codecs.BOM_UTF8) for one in (stream, includes))
            yield BytesIO((b'{"data":%b,"includes":%b}' % parts).replace(b"\n", b" "))

    @contextmanager
    def _open_alone(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            with naming_faults(self):
                stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
                if self.member:
                    stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(stream)).open(self.member))
                if decompress := _DECOMPRESSORS.get(PurePath(str(self)).suffix.lower()):
                    stream = stack.enter_context(decompress(stream))
            yield stream


@contextmanager
def naming_faults(name: object) -> Iterator[None]:
    try:
        yield
    except (PermissionError, NotImplementedError, RuntimeError) as error:
        raise UserError(f"Cannot open {name}: {error}") from None
    except _BROKEN_STREAM as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise UserError(f"{name} is cut off or damaged ({cause}). Fetch it again.") from None


def dumps_in(path: Path) -> list[Dump]:
    if path.stat().st_size == 0:
        raise UserError(f"{path} is empty.")
    if path.suffix.lower() != ".zip":
        includes = includes_beside(path)
        return [Dump(path, includes=Dump(includes) if includes else None)]
    with naming_faults(path), zipfile.ZipFile(path) as archive:
        members = [member.filename for member in archive.infolist() if not member.is_dir()]
    by_name = {PurePath(member): Dump(path, member) for member in members if not is_paperwork(PurePath(member))}
    kept = without_side_files(by_name)
    dumps = [
        replace(by_name[name], includes=by_name.get(includes_name(name) or PurePath()))
        for name in sorted(kept, key=str)
    ]
    if not dumps:
        raise UserError(f"{path} holds no dump files.")
    return dumps


def not_in_encoding(dump: object, encoding: str = "utf-8") -> UserError:
    return UserError(
        f"{dump} is not {encoding.upper()} text. Name its encoding with --encoding, for example cp1252 or "
        "utf-16 (`encoding:` in campaigns.yaml)."
    )


def too_long(dump: Dump, line: int) -> UserError:
    return UserError(
        f"{dump} has a record of over {MAX_RECORD_BYTES // 2**20} MB at line {line}. "
        "Look there for a quote or bracket that is never closed."
    )


def read_blocks(dump: Dump, stream: IO[bytes], head: bytes, encoding: str) -> Iterator[bytes]:
    """The head that was already read, then the rest of the stream, as UTF-8 without a byte-order mark."""

    def raw_blocks() -> Iterator[bytes]:
        block = head
        while block:
            yield block
            with naming_faults(dump):
                block = stream.read(BLOCK_BYTES)

    blocks: Iterator[bytes] = raw_blocks()
    if encoding not in ("utf-8", "utf-8-sig"):
        blocks = (text.encode() for text in codecs.iterdecode(blocks, encoding))
    try:
        yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        yield from blocks
    except UnicodeError:
        raise not_in_encoding(dump, encoding) from None


def whole_lines(dump: Dump, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in blocks that end with a line break."""
    rest, line = b"", 1
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if end:
            lines, rest = b"".join((rest, memoryview(block)[:end])), block[end:]
            yield lines
            line += count_lines(lines)
        else:
            rest += block
        if len(rest) > MAX_RECORD_BYTES:
            raise too_long(dump, line)
    if rest:
        yield rest + b"\n"


def count_lines(block: bytes) -> int:
    # Several times as fast as bytes.count, and other threads run meanwhile.
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def checked_utf8(dump: Dump, block: bytes) -> bytes:
    """Refuse another encoding. Half a surrogate pair, or a character cut by a crash, becomes U+FFFD."""
    if _is_utf8(block):
        return block
    block = re.sub(rb"\xed[\xa0-\xbf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf](?=\n)|\xf0[\x90-\xbf][\x80-\xbf]?(?=\n)",
                   "\ufffd".encode(), block)  # fmt: skip
    if not _is_utf8(block):
        raise not_in_encoding(dump)
    return block


def _is_utf8(block: bytes) -> bool:
    offsets = pa.array([0, len(block)], pa.int64()).buffers()[1]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(block)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
