from io_pipeline.cli import main

main()
