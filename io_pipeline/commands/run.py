"""`io-pipeline run`: finds what is stale, and starts Dagster only for that."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

from io_pipeline.commands.review import print_review
from io_pipeline.commands.summary import print_campaigns, print_coordination, print_study
from io_pipeline.errors import CannotRun, TooManyPairs, UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.catalog import ON_REQUEST, STUDIES, TARGETS, job_tables
from io_pipeline.pipeline.removal import delete_leftovers, withdraw_refused
from io_pipeline.pipeline.requests import Request, result_of
from io_pipeline.pipeline.states import States, summarised
from io_pipeline.pipeline.versions import Versions
from io_pipeline.progress import say
from io_pipeline.settings import parse_overrides

if TYPE_CHECKING:
    from io_pipeline.assets.launch import Launcher


class _Targets(ExitStack):
    """Builds targets. Dagster takes seconds to load, so that waits for the first one with something to do."""

    def __init__(self, lake: Lake) -> None:
        super().__init__()
        self.lake = lake
        self.launcher: Launcher | None = None

    def build(self, target: str, campaigns: list[str], is_forced: bool = False) -> None:
        request = Request(job_tables(target), campaigns)
        if is_forced or request.has_work(self.lake):
            from io_pipeline.assets.launch import Launcher

            versions = Versions(self.lake)
            for table, key in request.damaged(versions):
                say(f"{versions.cell(table, key).path} is damaged, and will be rebuilt.")
            say(f"Building {target}")
            self.launcher = self.launcher or self.enter_context(Launcher(self.lake))
            self.launcher.build(target, campaigns)
        _require_checks(self.lake, target)

    def conduct(self, target: str, campaigns: list[str]) -> str | None:
        """Builds a target after `tables` and prints its result, or returns why it cannot run."""
        try:
            if target == "coordination":
                self.build(target, campaigns)
                print_coordination(self.lake)
            elif study := STUDIES.get(target):
                study.campaigns(self.lake)
                self.build(target, list(self.lake.campaigns))
                print_study(self.lake, target, result_of(self.lake, study))
                if target == "scores":
                    print_review(self.lake)
        except (CannotRun, TooManyPairs) as reason:
            return f"{target} cannot run: {reason}"
        return None


def main(targets: list[str], campaigns: list[str], assignments: list[str], home: Home | None = None) -> None:
    for target in targets:
        if target not in TARGETS:
            raise UserError(f"There is no target {target!r}. The targets are {', '.join(TARGETS)}.")
    lake = Lake(home or Home.locate(), parse_overrides(assignments))
    if not lake.campaigns:
        raise UserError(f"{lake.home.root} has no campaigns. Start with io-pipeline add, or io-pipeline demo.")
    chosen = [lake.campaign(name).name for name in dict.fromkeys(campaigns)] or list(lake.campaigns)
    wanted = [name for name in TARGETS if name in targets or not (targets or name in ON_REQUEST)]
    last_tables = [TARGETS[target][-1] for target in wanted]
    lake.home.create()
    refusals = []
    with _Targets(lake) as run:
        if needed := Request(last_tables, chosen).campaigns_to_read(Versions(lake)):
            # Links that got no answer are asked about again, so with the network on there is always work.
            run.build("tables", needed, is_forced=lake.settings.links.expand)
            print_campaigns(lake, needed)
        for target in wanted:
            if refusal := run.conduct(target, chosen):
                refusals.append(refusal)
                if not targets:
                    print(f"\n{refusal}")
    delete_leftovers(lake)
    withdraw_refused(lake, last_tables)
    if refusals and targets:
        raise UserError(" ".join(refusals))
    if not run.launcher:
        print("\nEverything was up to date.")


def _require_checks(lake: Lake, target: str) -> None:
    states = States(lake)
    for table in TARGETS[target]:
        for check, faults in states.faults(table).items():
            if faults and not check.is_warning:
                raise UserError(f"The check {check.name} failed: {summarised(faults)}. Do not use these tables.")
