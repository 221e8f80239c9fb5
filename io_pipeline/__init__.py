"""Find influence operations in Twitter and Reddit dumps."""

import os

# Nothing leaves the machine unless asked. Both libraries read these when they are imported.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("DAGSTER_DISABLE_TELEMETRY", "true")
