"""The command line. A command's module is imported only when it runs, which keeps --help quick."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from io_pipeline.errors import UserError, describe_fault, is_interruption


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See: {self.prog} --help")


def _add_options(add: argparse.ArgumentParser) -> None:
    add.add_argument("name", metavar="NAME")
    add.add_argument("paths", metavar="PATH", nargs="+", help="a file, folder or glob")
    add.add_argument("--role", required=True, choices=["io", "control", "unlabelled"])
    add.add_argument("--operation", metavar="OP", help="the operation behind an io campaign (default: its name)")
    add.add_argument("--released", metavar="YYYY-MM", help="when an io campaign was made public")
    add.add_argument("--platform", metavar="P", help="the platform of a plain table (default: other)")
    add.add_argument("--column", metavar="OURS=THEIRS", action="append", default=[], help="map a column's name")
    add.add_argument("--encoding", help="for text that is not UTF-8, such as cp1252 or utf-16")
    add.add_argument("--date-order", choices=["day-first", "month-first"], help="for dates such as 1/2/2017")
    add.add_argument(
        "--timezone", metavar="ZONE", help="for times that name none: Europe/Berlin, or UTC-5 (default: UTC)"
    )
    keep = add.add_argument_group("keep only part of the dumps")
    keep.add_argument("--keep-accounts", metavar="FILE", help="only the accounts listed in FILE")
    keep.add_argument("--exclude-accounts", metavar="FILE", help="all but the accounts listed in FILE")
    keep.add_argument("--subreddit", metavar="NAME", dest="subreddits", action="append", help="only posts in these")
    keep.add_argument("--since", metavar="YYYY-MM-DD", help="the first day kept")
    keep.add_argument("--until", metavar="YYYY-MM-DD", help="the last day kept")
    keep.add_argument("--authors-of", metavar="SUBREDDIT", action="append", help="whole histories of its authors")
    keep.add_argument("--sample", metavar="SHARE", help="this share of the accounts, from 0 to 1")
    keep.add_argument("--seed", metavar="N", help="the seed of --sample (default: 0)")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="io-pipeline",
        description="Find influence operations in Twitter and Reddit dumps.",
        epilog="All state is in $IO_PIPELINE_HOME, by default ./io-pipeline-home. Dump files are only read.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    def with_settings(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
        options: dict[str, Any] = {"dest": "assignments", "action": "append", "default": []}
        parser.add_argument("--set", metavar="SECTION.KEY=VALUE", help="change a setting for this run", **options)
        return parser

    with_settings(command("demo", "simulate dumps and run a light preset on them"))
    _add_options(command("add", "register dump files as a campaign"))
    command("remove", "forget a campaign and what was built from it").add_argument("name", metavar="NAME")
    run = with_settings(command("run", "build targets, and whatever they need that is missing or stale"))
    run.add_argument(
        "targets",
        metavar="TARGET",
        nargs="*",
        help="tables, coordination, graph, content, accounts, scores; and only by name: text, graph_sweeps, graph_encoding_search",
    )
    run.add_argument(
        "--campaign", metavar="NAME", dest="campaigns", action="append", default=[],
        help="build tables and coordination for this campaign only",
    )  # fmt: skip
    command("status", "show campaigns, months, rows, rejected rows and what is stale")
    sql = command("sql", "query the views; CSV with a header when piped")
    sql.add_argument("query", metavar="QUERY")
    sql.add_argument("--spreadsheet", action="store_true", help="put ' before text that would open as a formula")
    explain = command("explain", "show why an account scores as it does, what ties two, or what a cluster did")
    explain.add_argument("account", metavar="ACCOUNT", nargs="?", help="an id or a name")
    explain.add_argument("other", metavar="OTHER", nargs="?")
    explain.add_argument("--cluster", metavar="ID", type=int, help="in place of an account")
    explain.add_argument("--campaign", metavar="NAME", help="the cluster's collection (default: each that has one)")
    mark = command("mark", "record a verdict on accounts of a collection, for the next scores to learn from")
    mark.add_argument("accounts", metavar="ACCOUNT", nargs="*", help="an id or a name")
    mark.add_argument(
        "--as", dest="verdict", choices=["io", "organic", "overt", "unknown"],
        help="overt: coordinated but legitimate; unknown withdraws a verdict",
    )  # fmt: skip
    mark.add_argument("--file", type=Path, help="a list of accounts, or a table that may have verdict and note columns")
    mark.add_argument("--note", metavar="TEXT", default="", help="why")
    command("report", "write one self-contained HTML file, and the exports beside it; prints its path")
    ui = command("ui", "serve the Dagster and MLflow UIs on loopback until Ctrl-C")
    ui.add_argument("--port", type=int, default=3000, help="Dagster's port (default: 3000)")
    ui.add_argument("--mlflow-port", type=int, help="MLflow's port (default: that of tracking.ui_url, 5000)")
    return parser


def main(arguments: list[str] | None = None) -> int:
    try:
        parsed, extra = build_parser().parse_known_args(arguments)
        # argparse takes positionals in one stretch, but `run tables --set a.b=1 graph` is natural.
        listed = next((vars(parsed)[name] for name in ("targets", "paths", "accounts") if name in parsed), None)
        if extra and (listed is None or any(word.startswith("-") for word in extra)):
            raise UserError(f"Cannot use {' '.join(extra)} here. See: io-pipeline {parsed.command} --help")
        if extra and listed is not None:
            listed += extra
        options = vars(parsed)
        import_module(f"io_pipeline.commands.{options.pop('command')}").main(**options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Exception, KeyboardInterrupt) as error:
        if is_interruption(error):
            print("io-pipeline: interrupted. Finished work is kept.", file=sys.stderr)
            return 130
        if not (message := describe_fault(error)):
            raise
        print("io-pipeline:", message, file=sys.stderr)
        return 1
    return 0
