"""The graph paper's rules for which accounts are active and connected enough to study."""

import pandas as pd

from io_pipeline.settings import InclusionSettings

# A setting, and the column that it bounds. The rules apply in this order.
RULES = {
    "min_active_months": "active_months",
    "min_posts": "posts",
    "min_url_shares": "url_shares",
    "min_domains": "domains",
    "min_co_urls": "co_urls",
    "min_neighbours": "neighbours",
}


def first_failed_rule(accounts: pd.DataFrame, settings: InclusionSettings) -> pd.Series:
    """The rule that removes each account, or an empty text if it is included."""
    failed = pd.Series("", index=accounts.index, dtype="str")
    for rule, column in reversed(RULES.items()):
        failed[accounts[column] < getattr(settings, rule)] = rule
    return failed


def inclusion_table(accounts: pd.DataFrame) -> pd.DataFrame:
    """For each campaign: its accounts, how many each rule removes of those left, and how many remain."""
    counts = pd.crosstab(accounts["campaign"], accounts["removed_by"]).reindex(columns=[*RULES, ""], fill_value=0)
    counts.insert(0, "accounts", counts.sum(axis=1))
    return counts.rename(columns={"": "included"}).rename_axis(columns=None).reset_index()


def describe_removals(accounts: pd.DataFrame, settings: InclusionSettings) -> str:
    """Every rule that some account fails, so that relaxing the ones named is enough."""
    parts = []
    for rule, column in RULES.items():
        removed = (accounts["removed_by"] == rule).sum()
        failing = (accounts[column] < getattr(settings, rule)).sum()
        if failing:
            also = f" ({failing:,} fail it)" if failing != removed else ""
            parts.append(f"inclusion.{rule}={getattr(settings, rule)} removed {removed:,}{also}")
    return ", ".join(parts)
