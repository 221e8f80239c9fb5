"""Scores by resemblance to labelled campaigns: signals, their fusion, its threshold and its audits."""
