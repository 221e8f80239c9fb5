"""What a model made of each sentence. Results are saved as they come, so an interrupted run resumes."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from io_pipeline.lake.files import fingerprint
from io_pipeline.progress import track

_SENTENCES_PER_COMMIT = 100
# From some sentences to (number, result) pairs, in any order.
Compute = Callable[[list[str]], Iterable[tuple[int, bytes]]]


def cached_results(folder: Path, kind: str, version: str, sentences: list[str], compute: Compute) -> list[bytes]:
    path = folder / f"{kind}-{fingerprint(version)}.sqlite"
    path.parent.mkdir(exist_ok=True)
    keys = {sentence: hashlib.sha256(sentence.encode()).digest()[:16] for sentence in sentences}
    with closing(sqlite3.connect(path, timeout=600)) as cache:
        cache.execute("create table if not exists results (key blob primary key, result blob)")
        found = {
            text: cache.execute("select result from results where key = ?", [key]).fetchone()
            for text, key in keys.items()
        }
        missing = sorted((text for text, row in found.items() if row is None), key=len)
        for done, (number, result) in enumerate(
            track(compute(missing), kind, total=len(missing)) if missing else (), 1
        ):
            found[missing[number]] = (result,)
            cache.execute("insert or replace into results values (?, ?)", [keys[missing[number]], result])
            if done % _SENTENCES_PER_COMMIT == 0:
                cache.commit()
        cache.commit()
    return [found[sentence][0] for sentence in sentences]
