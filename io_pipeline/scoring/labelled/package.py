"""A scorer with all that another home needs to use it rightly: its threshold, its training data and its audits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.scoring.labelled.scorer import Scorer
from io_pipeline.scoring.saved import reading_model, write_model

# However many controls act together, resemblance keeps this part of the false-positive rate.
_LEAST_PART = 0.5


@dataclass(frozen=True)
class Package:
    scorer: Scorer
    # The leakage audit's counts, with which a collection is compared.
    controls: dict[str, Any]
    # The share of the controls that are flagged for acting together, and do not look overt.
    coordinated_controls: float
    # Each campaign's name, role, operation, release and accounts.
    training_data: list[dict[str, Any]]
    leaks: list[dict[str, str]]
    tainted: list[str]
    fairness: dict[str, Any]

    def rate_for_resemblance(self, rate: float) -> float:
        """Either question can flag an account, so this one gets what the other leaves of the rate."""
        return max(rate - self.coordinated_controls, _LEAST_PART * rate)

    def notes(self, rate: float, used: Scorer) -> list[str]:
        notes = []
        if dropped := [name for name in self.scorer.fits if name not in used.fits]:
            notes.append(
                f"These signals of the model rest on what is tainted or missing here, and are not used: {', '.join(dropped)}."
            )
        if self.coordinated_controls > (1 - _LEAST_PART) * rate:
            total = self.coordinated_controls + self.rate_for_resemblance(rate)
            notes.append(
                f"{self.coordinated_controls:.1%} of the controls act together themselves, "
                f"so up to {total:.1%} of accounts like them are flagged."
            )
        return notes

    def card(self, rate: float) -> dict[str, Any]:
        """What people read of it."""
        of_controls = self.scorer.held_out_log_odds[self.scorer.labels == 0]
        threshold = np.quantile(of_controls, 1 - self.rate_for_resemblance(rate), method="higher")
        return {
            "signals": list(self.scorer.fits),
            "threshold": {"false_positive_rate": rate, "log_odds": float(threshold), "controls": len(of_controls)},
            "training_data": self.training_data,
            "audit": {"leakage": self.leaks, "left_out": self.tainted, "fairness": self.fairness},
        }


def write_packages(packages: dict[str, Package], conditions: dict[str, Any], is_simulated: bool, path: Path) -> None:
    """By platform. `conditions` are the settings under which alone they hold."""
    write_model({"packages": packages, "conditions": conditions, "is_simulated": is_simulated}, path)


def read_packages(path: Path, conditions: dict[str, Any], is_for_simulated: bool) -> dict[str, Package]:
    with reading_model(path, is_for_simulated) as saved:
        for setting, value in conditions.items():
            if (needed := saved["conditions"][setting]) != value:
                text = ",".join(needed) if isinstance(needed, list) else needed
                raise UserError(f"scores.model was fitted under other settings. Add: --set {setting}={text}")
        return {
            platform: Package(**fields | {"scorer": Scorer(**fields["scorer"])})
            for platform, fields in saved["packages"].items()
        }


def for_platform(packages: dict[str, Package], platform: str) -> Package:
    """A plain table that names no platform may be of any."""
    alike = [name for name in packages if name == platform] or [
        name for name in packages if "other" in (name, platform)
    ]
    if len(alike) != 1:
        raise CannotRun(f"the model is for {' or '.join(packages)}. A plain table's platform is set by add --platform")
    return packages[alike[0]]
