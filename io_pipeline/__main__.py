"""The `io-pipeline` process."""

import gc
import sys

from io_pipeline.cli import main


def as_process() -> int:
    # The libraries make many objects that last. Searching them for garbage, as they load and again
    # at exit, would be a fifth of a short run.
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    sys.exit(as_process())
