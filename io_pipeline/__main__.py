import sys

from io_pipeline.cli import main

sys.exit(main())
