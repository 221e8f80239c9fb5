"""Peak memory of `run tables` on one takedown CSV of 1M and of 10M posts, each over 12 months."""

from benchmarks.dump_formats import write_formats
from benchmarks.timing import command


def main(folder, seed):
    for posts in (1_000_000, 10_000_000):
        (place := folder / str(posts)).mkdir()
        [path] = write_formats(place, posts, seed, ["takedown.csv"], months=12)
        command(place / "home", "add", "c", path, "--role", "io")
        seconds, gigabytes = command(place / "home", "run", "tables")
        print(f"  about {posts:,} posts: {seconds:.3g} s, {gigabytes:.2f} GB", flush=True)
