"""Towards ethical content-based detection of online influence campaigns."""
