"""Dagster assets, partitions, checks and sensors. They call the workflows and report what those did."""

import warnings

import dagster as dg

warnings.filterwarnings("ignore", category=dg.BetaWarning)
