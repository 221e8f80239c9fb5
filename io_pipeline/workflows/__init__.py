"""What each asset does, without Dagster: read the lake, call a study, store and log the result.

These modules import their heavy libraries late, so that asking what is stale costs next to nothing.
"""
