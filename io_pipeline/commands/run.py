"""`io-pipeline run`: finds what is stale, and starts Dagster only for that."""

from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from io_pipeline.commands.summary import print_campaigns, print_coordination, print_study
from io_pipeline.coordination.edges import are_edges_current
from io_pipeline.coordination.histograms import stale_histogram_months
from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.progress import say
from io_pipeline.settings import parse_overrides
from io_pipeline.workflows.campaigns import is_read
from io_pipeline.workflows.targets import ON_REQUEST, STUDIES, TARGETS, stale_cells

if TYPE_CHECKING:
    from io_pipeline.assets.launch import Launcher


def main(targets: list[str], campaigns: list[str], assignments: list[str]) -> None:
    for target in targets:
        if target not in TARGETS:
            raise UserError(f"There is no target {target!r}. The targets are {', '.join(TARGETS)}.")
    lake = Lake(Home.locate(), parse_overrides(assignments))
    if not lake.campaigns:
        raise UserError(f"{lake.home.root} has no campaigns. Start with io-pipeline add, or io-pipeline demo.")
    chosen = [lake.campaign(name).name for name in dict.fromkeys(campaigns)] or list(lake.campaigns)
    with _Run(lake, targets) as run:
        run.build(chosen)


class _Run(ExitStack):
    def __init__(self, lake: Lake, named: list[str]) -> None:
        super().__init__()
        self.lake, self.is_named = lake, bool(named)
        self.targets = [name for name in TARGETS if name in named or not (named or name in ON_REQUEST)]
        self.refusals: list[str] = []

    @cached_property
    def launcher(self) -> "Launcher":
        from io_pipeline.assets.launch import Launcher

        return self.enter_context(Launcher(self.lake))

    def build(self, chosen: list[str]) -> None:
        lake, needs = self.lake, self._needs(chosen)
        # Links that got no answer are asked about again, so with the network on there is always work.
        if unread := [name for name in needs if lake.settings.links.expand or not is_read(lake, name)]:
            self.launcher.read(unread)
        # Found first, as one campaign's backfill also counts the others' pairs.
        if backfills := {name: stale for name, targets in needs.items() if (stale := stale_cells(lake, name, targets))}:
            self.launcher.backfill(backfills)
        if needs:
            print_campaigns(lake, list(needs))
        if "coordination" in self.targets:
            if stale_histogram_months(lake) or not are_edges_current(lake):
                self.launcher.run("edges")
            print_coordination(lake)
        for target in self.targets:
            if target in STUDIES:
                self._study(target)
        if self.refusals:
            raise UserError(" ".join(self.refusals))
        if "launcher" not in vars(self):
            print("\nEverything was up to date.")

    def _needs(self, chosen: list[str]) -> dict[str, set[str]]:
        """The campaigns to build, and the targets that need each."""
        needs: dict[str, set[str]] = {}
        for target in self.targets:
            try:
                campaigns = STUDIES[target](self.lake).reads if target in STUDIES else chosen
            except CannotRun:
                continue
            for name in campaigns:
                needs.setdefault(name, set()).add(target)
        return needs

    def _study(self, target: str) -> None:
        study = STUDIES[target](self.lake)
        try:
            if not (facts := study.recall()):
                say(f"Running {target}")
                self.launcher.study(target, may_skip=not self.is_named)
                facts = study.recall() or study.cell.facts
            print_study(self.lake, target, facts)
        except CannotRun as reason:
            if self.is_named:
                self.refusals.append(f"{target} cannot run: {reason}")
            else:
                print(f"\n{target} cannot run: {reason}")
