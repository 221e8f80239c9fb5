"""The target `scores`."""

from io_pipeline.assets.accounts import account_clients, account_habits
from io_pipeline.assets.content import post_features
from io_pipeline.assets.coordination import co_url_histograms
from io_pipeline.assets.studies import study_asset
from io_pipeline.assets.tables import account_activity, domain_counts
from io_pipeline.workflows.scores import Scoring

account_scores = study_asset(
    "account_scores",
    Scoring,
    "Every account of each unlabelled campaign, ranked, with flags, clusters and the evidence for them.",
    [post_features, account_habits, account_clients, account_activity, domain_counts, co_url_histograms],
)
