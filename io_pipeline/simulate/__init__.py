"""Seeded, invented dumps for the demo, tests and benchmarks. They say nothing about real operations."""
