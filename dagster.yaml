# For `dagster dev` in a checkout. `io-pipeline` uses the dagster.yaml in the home's dagster/ folder.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
storage:
  custom:
    module: io_pipeline.assets.storage
    class: HomeStorage
    config: {}
