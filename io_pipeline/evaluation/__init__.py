"""Splits, metrics and results, shared by the studies."""
