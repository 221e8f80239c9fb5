"""The target `scores`: ranks the accounts of every unlabelled campaign."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from io_pipeline.errors import CannotRun
from io_pipeline.ingest.tables import attach_memberships, refresh_months
from io_pipeline.lake.cells import write_frame
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.views import SCORE_TABLES
from io_pipeline.workflows.study import Recorder, Study, labelled_campaigns

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.leakage import Leak
    from io_pipeline.evaluation.results import Findings

BY_COORDINATION, FUSED = "coordination", "fused"
CAUTION = "A score is a lead for review, not proof."
NOT_ATTRIBUTION = "Without labels, a score measures coordination, not attribution: it says nothing of who acts, or why."


class Scoring(Study):
    target = name = "scores"
    sections = ("scores", "coordination", "encodings")
    packages = ("scoring", "studies", "encodings")

    @cached_property
    def collections(self) -> list[str]:
        names = self.with_role("unlabelled", list(self.lake.campaigns))
        if not names:
            raise CannotRun("it has no unlabelled campaign. Add one: io-pipeline add NAME PATH --role unlabelled")
        return names

    @cached_property
    def campaigns(self) -> list[str]:
        """The labelled campaigns to learn from: none unless there are both roles."""
        settings = self.lake.settings.scores
        names = labelled_campaigns(self.lake, settings.campaigns, "scores.campaigns") if settings.use_labels else []
        return names if self.with_role("io", names) and self.with_role("control", names) else []

    @property
    def reads(self) -> list[str]:
        return self.campaigns + self.collections

    @property
    def is_simulated(self) -> bool:
        return all(self.lake.campaigns[name].simulated for name in self.collections)

    def data_fingerprint(self) -> str:
        models = self.lake.settings.model_dump(include={"graph", "content"})
        used = {
            "gamma_max",
            "k_top",
            "hidden_units",
            "hidden_layers",
            "dropout",
            "message_units",
            "message_dropout",
            "min_improvement",
            "top_terms",
            "topics",
            "min_train_posts",
        }
        settings = {key: value for section in models.values() for key, value in section.items() if key in used}
        tables = self.tables_fingerprint(
            "post_features", "scores/*", "accounts/*", "audit/*", "features/*", "graph/*", "content/*"
        )
        return fingerprint(tables, settings, self.collections)

    def leaks(self) -> list["Leak"]:
        return super().leaks() if any(map(self._labelled_for, self.collections)) else []

    def _labelled_for(self, collection: str) -> list[str]:
        """Simulated labels never judge real people."""
        is_invented = any(self.lake.campaigns[name].simulated for name in self.campaigns)
        return [] if is_invented and not self.lake.campaigns[collection].simulated else self.campaigns

    def is_whole(self) -> bool:
        return all(
            self.lake.cell("account_scores", campaign=name).facts for name in self.collections if self.lake.months(name)
        )

    def conduct(self, run: Recorder) -> "Findings":
        import pandas as pd

        from io_pipeline.evaluation.results import Findings

        # The tables are replaced one by one, so until all are, the last result must not count as current.
        self.cell.invalidate()
        findings, rows = Findings(), []
        for name in self.collections:
            refresh_months(self.lake, "account_activity", name, self.lake.months(name))
            if any(
                self.lake.cell("account_activity", campaign=name, month=month).facts["rows"]
                for month in self.lake.months(name)
            ):
                rows += self._summary(name, self._score(name, run, findings))
            else:
                findings.notes.append(f"{name} has no accounts.")
                for table in SCORE_TABLES:
                    self.lake.cell(table, campaign=name).delete()
        findings.summary = findings.tables["flags"] = pd.DataFrame(rows, columns=_SUMMARY)
        findings.notes += [NOT_ATTRIBUTION] if BY_COORDINATION in set(findings.summary["method"]) else []
        findings.notes = list(
            dict.fromkeys([*findings.notes, f"{CAUTION} See io-pipeline report, and io-pipeline explain ACCOUNT."])
        )
        return findings

    def _summary(self, name: str, scores: "pd.DataFrame") -> list[list[Any]]:
        settings, rows = self.lake.settings.scores, []
        for (platform, method), part in scores.groupby(["platform", "method"]):
            flagged, judged = part["flagged"].sum(), part["withheld"].isna().sum()
            by_chance = (
                settings.false_positive_rate * judged if method == FUSED else settings.false_discovery_rate * flagged
            )
            rows.append(
                [
                    name,
                    platform,
                    method,
                    len(part),
                    flagged,
                    f"{by_chance:.1f}",
                    len(part) - judged,
                    part["cluster"].nunique(),
                ]
            )
        return rows

    def _score(self, name: str, run: Recorder, findings: "Findings") -> "pd.DataFrame":
        import pandas as pd

        from io_pipeline.workflows.co_shares import find_coordination

        nodes, found = find_coordination(self.lake, [name], list(self.lake.settings.scores.kinds))
        accounts = pd.concat([nodes, found.accounts], axis=1)
        scores = accounts.assign(
            campaign=name, method=BY_COORDINATION, score=accounts["coordination_score"], flagged=accounts["is_coordinated"],
            withheld=pd.Series(dtype="str"), reasons=[[reason] if isinstance(reason, str) else [] for reason in accounts["reason"]],
            graph_score=float("nan"), content_score=float("nan"), accounts_score=float("nan"),
        )  # fmt: skip
        parts = [self._with_labels(name, part, run, findings) for _, part in scores.groupby("platform")]
        scores = pd.concat(parts).merge(self._known_roles(), how="left")
        scores = scores.sort_values(["score", "platform", "account_id"], ascending=[False, True, True]).assign(
            rank=range(1, len(scores) + 1)
        )
        ends = {
            f"{column}_{side}": nodes[key].to_numpy()[found.ties[end]]
            for side, end in (("a", "first"), ("b", "second"))
            for column, key in (("platform", "platform"), ("account", "account_id"))
        }
        self._store(name, {"account_ties": found.ties.assign(campaign=name, **ends), "account_scores": scores})
        return scores

    def _with_labels(self, name: str, own: "pd.DataFrame", run: Recorder, findings: "Findings") -> "pd.DataFrame":
        if not (labelled := self._labelled_for(name)):
            return own
        from io_pipeline.workflows.audit import find_leaks
        from io_pipeline.workflows.fused import FusedScorer

        places = (own["platform"].iloc[0], "all")
        # What tells the collection from the controls would move its scores off theirs, whoever is in it.
        unlike = [
            leak
            for leak in find_leaks(self.lake, {name: [name], "the controls": self.with_role("control")})
            if leak.platform in places
        ]
        leaks = [leak for leak in self.leaks() if leak.platform in places] + unlike
        try:
            fused = FusedScorer(self.lake, labelled, name, own, leaks).score()
        except CannotRun as reason:
            findings.notes.append(f"{name} is ranked by coordination alone: {reason}.")
            return own
        run.record(fused.trials)
        findings.notes += [*map(str, unlike), *fused.notes]
        return own.assign(method=FUSED, **fused.accounts)

    def _known_roles(self) -> "pd.DataFrame":
        labelled = [name for name in self.lake.campaigns if name not in self.collections]
        with self.lake.connect() as database:
            attach_memberships(self.lake, database, self.campaigns or labelled)
            known = database.connection.table("memberships").df()
        roles = known["campaign"].map({name: campaign.role for name, campaign in self.lake.campaigns.items()})
        return known[["platform", "account_id"]].assign(known_as=roles).astype("str")

    def _store(self, name: str, frames: dict[str, "pd.DataFrame"]) -> None:
        from io_pipeline.workflows.co_shares import KINDS, shared_object_files

        lake, names = self.lake, [kind.replace("_", " ") for kind in KINDS]
        with lake.connect() as database:
            database.attach("shared_objects", shared_object_files(lake, [name], list(lake.settings.scores.kinds)))
            lake.cell("paired_shares", campaign=name).rebuild(
                lambda target: {"rows": database.write("scores/paired_shares", target, campaign=name, kind_names=names)}
            )
            for table, frame in frames.items():
                lake.cell(table, campaign=name).rebuild(partial(write_frame, frame, schema=database.schema(table)))


_SUMMARY = ["collection", "platform", "method", "accounts", "flagged", "by chance", "withheld", "clusters"]
