"""Searches every file of a home for some words, inside Parquet too."""

import pyarrow.parquet as pq


def files_with(home, words):
    found = []
    for path in filter(lambda path: path.is_file(), home.root.rglob("*")):
        content = path.read_bytes()
        if path.suffix == ".parquet":
            content += str(pq.read_table(path, partitioning=None).to_pydict()).encode()
        if any(word.encode() in content for word in words):
            found.append(path.relative_to(home.root).as_posix())
    return found
