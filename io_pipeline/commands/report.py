"""`io-pipeline report`. Standard output has the report's path alone."""

from io_pipeline.errors import UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.notices import warn_of
from io_pipeline.progress import say
from io_pipeline.report.exports import write_exports
from io_pipeline.report.page import write_report


def main() -> None:
    lake = Lake(Home.locate())
    if not lake.campaigns:
        raise UserError(f"{lake.home.root} has no campaigns. Start with io-pipeline add, or io-pipeline demo.")
    lake.home.create()
    warn_of(lake, "posts account_scores metrics")
    if exports := write_exports(lake):
        say(f"Exports: {', '.join(map(str, exports))}")
    print(write_report(lake))
