# For `dagster dev` in a checkout. `io-pipeline` uses the dagster.yaml in the home's dagster/ folder.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
storage:
  sqlite:
    base_dir:
      env: IO_PIPELINE_DAGSTER_STORAGE
