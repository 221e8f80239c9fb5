"""MLflow: where it keeps its data, and how a study is logged."""
