"""`io-pipeline run`: finds what is stale, and starts Dagster only for that."""

from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING

from io_pipeline.commands.summary import print_campaigns, print_coordination, print_study
from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.catalog import ON_REQUEST, STUDIES, TARGETS
from io_pipeline.pipeline.removal import delete_leftovers, withdraw_refused
from io_pipeline.pipeline.requests import Request, result_of
from io_pipeline.pipeline.states import States
from io_pipeline.pipeline.versions import Versions
from io_pipeline.progress import say
from io_pipeline.settings import parse_overrides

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
    wanted = [name for name in TARGETS if name in targets or not (targets or name in ON_REQUEST)]
    tables = [table for target in wanted for table in TARGETS[target]]
    lake.home.create()
    with ExitStack() as stack:

        @cache
        def launcher() -> "Launcher":
            from io_pipeline.assets.launch import Launcher

            return stack.enter_context(Launcher(lake))

        def build(target: str, campaigns: list[str], is_forced: bool = False) -> None:
            request = Request(TARGETS[target], campaigns)
            if is_forced or request.has_work(lake):
                versions = Versions(lake)
                for table, key in request.damaged(versions):
                    say(f"{versions.cell(table, key).path} is damaged, and will be rebuilt.")
                say(f"Building {target}")
                launcher().build(target, campaigns)
            _require_checks(lake, target)

        if needed := Request([STUDIES.get(one, TARGETS[one][-1]) for one in wanted], chosen).campaigns_to_read(
            Versions(lake)
        ):
            # Links that got no answer are asked about again, so with the network on there is always work.
            build("tables", needed, is_forced=lake.settings.links.expand)
            print_campaigns(lake, needed)
        if "coordination" in wanted:
            build("coordination", chosen)
            print_coordination(lake)
        refusals = []
        for target in filter(STUDIES.__contains__, wanted):
            build(target, list(lake.campaigns))
            try:
                print_study(lake, target, result_of(lake, STUDIES[target]))
            except CannotRun as reason:
                refusals.append(f"{target} cannot run: {reason}")
                if not targets:
                    print(f"\n{refusals[-1]}")
        delete_leftovers(lake)
        withdraw_refused(lake, tables)
        if refusals and targets:
            raise UserError(" ".join(refusals))
        if not launcher.cache_info().currsize:
            print("\nEverything was up to date.")


def _require_checks(lake: Lake, target: str) -> None:
    states = States(lake)
    for table in TARGETS[target]:
        for check, faults in states.faults(table).items():
            if faults and not check.is_warning:
                raise UserError(f"The check {check.name} failed: {'; '.join(faults[:20])}. Do not use these tables.")
