load_from:
  - python_module: io_pipeline.definitions
