"""Inductive detection of influence operations via graph learning."""
