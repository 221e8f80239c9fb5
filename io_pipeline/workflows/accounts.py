"""The accounts study."""

from functools import partial
from typing import TYPE_CHECKING

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import write_frame
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.views import open_posts
from io_pipeline.lookups.lexicon import lexicon_table
from io_pipeline.progress import track
from io_pipeline.workflows.study import Recorder, Study

if TYPE_CHECKING:
    from io_pipeline.evaluation.results import Findings
    from io_pipeline.lake.cells import Cell
    from io_pipeline.studies.accounts.trials import Trials


class AccountsStudy(Study):
    target = name = "accounts"
    sections = ("accounts",)
    packages = ("studies/accounts",)

    @property
    def reads(self) -> list[str]:
        return self.campaigns + [self.lake.campaign(name).name for name in self.lake.settings.accounts.apply_to]

    def data_fingerprint(self) -> str:
        return self.tables_fingerprint("account_habits", "accounts/*", "features/account_clients")

    def stored_features(self) -> "Cell":
        """The 45 features of the study's accounts, for the asset's page and for notebooks."""
        cell = self.lake.cell("account_features", campaigns=fingerprint(self.campaigns))
        cell.refresh(
            fingerprint(self.data_fingerprint(), self.setup_fingerprint()), partial(write_frame, self.accounts)
        )
        return cell

    def prepare(self) -> None:
        from io_pipeline.workflows.account_rows import read_account_rows

        super().prepare()
        self.accounts, self.client_use = read_account_rows(self.lake, self.campaigns)

    def conduct(self, run: Recorder) -> "Findings":
        from itertools import chain

        from io_pipeline.studies.accounts.characteristics import describe_campaigns
        from io_pipeline.studies.accounts.summary import accounts_findings
        from io_pipeline.studies.accounts.trials import Trials

        settings, campaigns = self.lake.settings.accounts, [*map(self.lake.campaign, self.campaigns)]
        by_seed = [Trials(self.accounts, campaigns, settings, seed) for seed in settings.seeds]
        trials = run.record(
            track(
                (one for each in by_seed for one in chain(each.within_campaigns(), each.across_campaigns())), "accounts"
            )
        )
        notes = list(dict.fromkeys(note for each in by_seed for note in each.notes))
        if not trials:
            raise CannotRun(" ".join(notes))
        findings, described = (
            accounts_findings(trials),
            describe_campaigns(self.accounts, self.client_use, self.with_role("io")),
        )
        findings.notes += notes
        findings.tables |= described.tables
        findings.figures |= described.figures
        with open_posts(self.lake, self.with_role("io")) as database:
            findings.tables["repeated_texts"] = database.frame("accounts/repeated_texts")
        run.mlflow.log_model_input(self.accounts)
        if settings.apply_to:
            self._apply(by_seed[0], findings)
        return findings

    def _apply(self, trials: "Trials", findings: "Findings") -> None:
        """Section V-A: the forest on an unlabelled collection."""
        from io_pipeline.evaluation.metrics import THRESHOLD
        from io_pipeline.workflows.account_rows import read_account_rows

        settings, keys = self.lake.settings.accounts, ["platform", "account_id"]
        wild, use = read_account_rows(self.lake, settings.apply_to)
        if settings.client:
            wild = wild.merge(use.loc[use["client"] == settings.client, keys].drop_duplicates())
        if wild.empty:
            findings.notes.append(f"No account of {', '.join(settings.apply_to)} used the client {settings.client!r}.")
            return
        scores = trials.on_everything(wild).predict(wild).sort_values("score", ascending=False, kind="stable")
        scores = scores.assign(is_flagged=scores["score"] >= THRESHOLD)
        known = self.accounts[[*keys, "campaign"]].rename(columns={"campaign": "known_in"})
        findings.tables["in_the_wild"] = scores.merge(known, how="left")
        with open_posts(self.lake, settings.apply_to) as database:
            database.register("flags", scores)
            database.register("lexicon", lexicon_table())
            findings.tables["table_vii"] = database.frame("accounts/top_words")
        findings.notes.append(
            f"In the wild: {scores['is_flagged'].sum():,} of {len(scores):,} accounts score 0.5 or more."
        )
