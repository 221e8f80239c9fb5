"""The `io-pipeline` process."""

import gc
import sys

from io_pipeline.cli import main


def start() -> int:
    # The libraries make a million objects that last. Searching them for garbage, as they load and again
    # at exit, would be a quarter of a short run.
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    sys.exit(start())
