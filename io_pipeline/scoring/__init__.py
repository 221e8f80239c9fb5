"""Ranks the accounts of a collection: by coordination alone, or by a fusion of the studies' models."""
