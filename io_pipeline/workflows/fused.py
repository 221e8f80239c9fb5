"""Scores one collection's accounts on one platform with the labelled campaigns' help."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit

from io_pipeline.coordination.graph_store import StoredGraph
from io_pipeline.coordination.histograms import covered_months
from io_pipeline.encodings.store import stored_encoding
from io_pipeline.errors import CannotRun
from io_pipeline.evaluation.leakage import Leak
from io_pipeline.evaluation.metrics import binary_metrics, recall_at
from io_pipeline.evaluation.results import Trial
from io_pipeline.evaluation.splits import account_ranks, like_platforms
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_posts
from io_pipeline.scoring import signals as kinds
from io_pipeline.scoring.fusion import FOLDS, assign_folds, cross_fit, flag, fuse
from io_pipeline.scoring.reasons import fused_reasons, unusual_habits
from io_pipeline.scoring.taints import tainted_by
from io_pipeline.settings import InclusionSettings
from io_pipeline.studies.accounts.features import FEATURES
from io_pipeline.studies.graph.features import EncodedGraph
from io_pipeline.studies.graph.tasks import Part
from io_pipeline.workflows.account_rows import read_account_rows
from io_pipeline.workflows.co_shares import find_coordination
from io_pipeline.workflows.post_rows import read_post_rows

KEYS = ["platform", "account_id"]
_KINDS_OF_TAINT = {"links": ["link"], "reposts": ["repost", "fast_repost"]}


@dataclass
class FusedScores:
    # By account of the collection: the keys, score, p_value, flagged, withheld, reasons and each study's score.
    accounts: pd.DataFrame
    trials: list[Trial] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class FusedScorer:
    """`own` has the collection's accounts on the platform, with their evidence of coordination and its reason."""

    def __init__(self, lake: Lake, labelled: list[str], collection: str, own: pd.DataFrame, leaks: list[Leak]) -> None:
        self.lake, self.labelled, self.collection, self.own = lake, labelled, collection, own
        self.campaigns, self.settings = [*labelled, collection], lake.settings.scores
        self.tainted = set() if self.settings.use_tainted else tainted_by(leaks)
        accounts, self.platform = read_account_rows(lake, self.campaigns)[0], own["platform"].iloc[0]
        is_alike = like_platforms(accounts["platform"], accounts["campaign"].isin(labelled), {self.platform})
        # Accounts whose every post another campaign also holds under another id have no row of their own.
        self.accounts = (
            accounts[is_alike]
            .merge(own[KEYS], how="outer")
            .drop(columns=accounts.columns.drop(KEYS))
            .merge(accounts, how="left")
        )
        roles = self.accounts["campaign"].map({name: lake.campaigns[name].role for name in labelled})
        self.known = Part.of(np.flatnonzero(roles == "io"), np.flatnonzero(roles == "control"))
        self.scored = self._rows_of(own)
        if np.bincount(self.known.labels, minlength=2).min() < 2 * FOLDS:
            raise CannotRun(f"fewer than {2 * FOLDS} IO or control accounts are on {self.platform}")

    def _rows_of(self, frame: pd.DataFrame) -> np.ndarray:
        """Each of the frame's accounts as a row of `accounts`, or -1."""
        return pd.MultiIndex.from_frame(self.accounts[KEYS]).get_indexer(pd.MultiIndex.from_frame(frame[KEYS]))

    def _months_of(self, role: str) -> set[str]:
        held = set(self.accounts["campaign"])
        names = (name for name in self.labelled if name in held and self.lake.campaigns[name].role == role)
        return {month for name in names for month in self.lake.months(name)}

    def _sampled_posts(self) -> kinds.SampledPosts:
        """Each account's posts with the smallest hashes, gathered a month at a time."""
        parts: list[pa.Table] = []
        for month in covered_months(self.lake, self.campaigns):
            rows = read_post_rows(self.lake, self.campaigns, month, ["submission", "comment"], []).drop_columns(
                ["text", "url"]
            )
            nodes = self._rows_of(rows.select(KEYS).to_pandas())
            is_kept = (nodes >= 0) & ~((rows["is_repost"].to_numpy() > 0) & ("reposts" in self.tainted))
            table = pa.concat_tables(
                [*parts, rows.append_column("node", pa.array(nodes)).filter(is_kept)], promote_options="permissive"
            )
            order = table.select(["node", "post_key"]).to_pandas().sort_values("post_key", kind="stable")
            order = order.assign(place=order.groupby("node").cumcount()).query(
                f"place < {self.settings.posts_per_account}"
            )
            parts = [table.take(order.index.to_numpy())]
        return kinds.SampledPosts(
            parts[0].append_column("place", pa.array(order["place"].to_numpy())), len(self.accounts), self.tainted
        )

    def _graph_signal(self) -> kinds.GraphSignal:
        """On the joint graph of every account, so models that rest on node2vec or eigenmaps are fitted anew."""
        lake, settings = self.lake, self.settings
        stored = StoredGraph(
            lake, self.campaigns, InclusionSettings(**dict.fromkeys(InclusionSettings.model_fields, 0))
        )
        stored.refresh()
        graph = stored.load()
        encodings = {
            name: stored_encoding(stored.cell, name, graph.adjacency, lake.settings.encodings)
            for name in settings.graph_encodings
        }
        nodes = pd.MultiIndex.from_frame(graph.accounts[KEYS]).get_indexer(
            pd.MultiIndex.from_frame(self.accounts[KEYS])
        )
        quicker = {"encodings": settings.graph_encodings, "learning_rate": 0.005, "max_epochs": 400, "patience": 40}
        return kinds.GraphSignal(
            EncodedGraph(graph, encodings),
            nodes,
            settings.graph_model,
            lake.settings.graph.model_copy(update=quicker),
            settings.seed,
        )

    def _coordination_signal(self) -> kinds.CoordinationSignal:
        barred = {kind for taint, names in _KINDS_OF_TAINT.items() if taint in self.tainted for kind in names}
        allowed, evidence = [kind for kind in self.settings.kinds if kind not in barred], np.zeros(len(self.accounts))
        for campaigns in ([self.collection], self.labelled):
            nodes, found = find_coordination(self.lake, campaigns, list(allowed))
            rows = self._rows_of(nodes)
            evidence[rows[rows >= 0]] = found.accounts["coordination_score"][rows >= 0]
        return kinds.CoordinationSignal(evidence)

    def _signals(self) -> dict[str, kinds.Signal]:
        seed, posts = self.settings.seed, self._sampled_posts()
        with open_posts(self.lake, self.campaigns) as database:
            rhythm = (
                self.accounts[KEYS].merge(database.frame("scores/rhythm"), how="left").drop(columns=KEYS).astype(float)
            )
        habits = pd.concat([rhythm, *([] if "content" in self.tainted else [posts.mean_style()])], axis=1)
        self.habits = pd.concat([self.accounts[FEATURES], habits], axis=1)
        # A field that the collection lacks would be filled in for it alone, and so move its scores off the controls'.
        self.features = [
            name
            for name in self.habits
            if name not in self.tainted and self.habits[name].iloc[self.scored].notna().any()
        ]
        signals: dict[str, kinds.Signal] = {
            "accounts": kinds.AccountSignal(self.habits, [name for name in self.features if name in FEATURES], seed),
            "habits": kinds.HabitSignal(self.habits, self.features, seed),
        }
        if "content" not in self.tainted:
            signals |= {
                "posts": kinds.PostSignal(posts, self.lake.settings.content, seed),
                "vocabulary": kinds.VocabularySignal(posts, self._months_of("io") & self._months_of("control")),
            }
        if "graph" not in self.tainted:
            signals["graph"] = self._graph_signal()
        if "coordination" not in self.tainted:
            signals["coordination"] = self._coordination_signal()
        return signals

    def score(self) -> FusedScores:
        known, scored, signals, rate = self.known, self.scored, self._signals(), self.settings.false_positive_rate
        labelled = self.accounts.iloc[known.nodes]
        operations = labelled["campaign"].map(lambda name: self.lake.campaigns[name].operation_name).to_numpy(object)
        folds = assign_folds(known.labels, operations, account_ranks(labelled, self.settings.seed))
        logits = cross_fit(signals, known, folds, len(self.accounts))
        fusion, controls, posts = (
            fuse(logits, known),
            known.nodes[known.labels == 0],
            self.accounts["tweet_count"].fillna(0).to_numpy(int),
        )

        vocabulary, families = signals.get("vocabulary"), {name: signal.family for name, signal in signals.items()}
        terms = (
            vocabulary.telling_terms(known, scored)
            if isinstance(vocabulary, kinds.VocabularySignal)
            else [[] for _ in scored]
        )
        ties = [reason if isinstance(reason, str) else None for reason in self.own["reason"]]
        alone = {"graph_score": "graph", "content_score": "posts", "accounts_score": "accounts"}
        accounts = flag(fusion.scores[scored], posts[scored], fusion.scores[controls], posts[controls], rate).assign(
            score=fusion.scores[scored],
            reasons=fused_reasons(
                fusion, families, scored, terms, unusual_habits(self.habits, self.features, known, scored), ties
            ),
            **{
                column: expit(logits[name].to_numpy()[scored]) if name in logits else np.nan
                for column, name in alone.items()
            },
        )
        result = FusedScores(accounts.set_axis(self.own.index))
        for name, scores in (
            (expit(logits.fillna(logits.median()).fillna(0)).assign(fused=fusion.scores)).iloc[known.nodes].items()
        ):
            values = scores.to_numpy()
            metrics = binary_metrics(known.labels, values) | {
                "recall_at_fixed_fpr": recall_at(known.labels, values, rate)
            }
            parameters = {"weight": fusion.weights.get(name, 1), "tainted": ", ".join(sorted(self.tainted))}
            where = f"{self.collection} ({self.platform})"
            result.trials.append(
                Trial(
                    "out_of_fold",
                    where,
                    str(name),
                    "labelled",
                    "labelled",
                    self.settings.seed,
                    {"validation": metrics},
                    parameters,
                )
            )
        if self.tainted:
            result.notes.append(
                f"Because of the leakage audit, these stay out of the score: {', '.join(sorted(self.tainted))}."
            )
        return result
