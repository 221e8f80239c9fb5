"""Dagster's assets, checks, jobs and sensor, all derived from the declarations in pipeline/."""

import warnings

import dagster as dg

warnings.filterwarnings("ignore", category=dg.BetaWarning)
