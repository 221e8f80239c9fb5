"""The accounts study."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lookups.lexicon import lexicon_table
from io_pipeline.pipeline.declaration import WHOLE, study, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.account_features import account_clients, account_habits, read_account_rows
from io_pipeline.pipeline.tables.labels import audit_classes, both_classes, with_audit
from io_pipeline.pipeline.tables.together import open_posts, together
from io_pipeline.progress import track

if TYPE_CHECKING:
    from io_pipeline.evaluation.results import Findings
    from io_pipeline.studies.accounts.trials import Trials
    from io_pipeline.tracking.runs import Recorder

_campaigns = both_classes("accounts.campaigns")
_ACCOUNT = ["platform", "account_id"]


@table(
    WHOLE,
    "accounts",
    inputs=together(account_habits, account_clients),
    settings=["accounts.campaigns"],
    campaigns=_campaigns,
    uses_labels=True,
)
def account_features(inputs: Inputs, target: Path) -> Facts:
    """One row per labelled account, with 45 features of its profile, hours, writing and apps."""
    features, client_use = read_account_rows(inputs, inputs.names)
    write_frame(client_use, target.with_stem("client_use"))
    return write_frame(features, target)


@study(
    "accounts",
    inputs=[
        account_features,
        *together(),
        *together(account_habits, account_clients, campaigns=lambda lake, key: lake.settings.accounts.apply_to),
    ],
    settings=["accounts"],
    campaigns=_campaigns,
)
def accounts_study(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How well an account's features tell an operation from controls, also for a campaign that training never saw."""
    from io_pipeline.studies.accounts.characteristics import describe_campaigns
    from io_pipeline.studies.accounts.summary import accounts_findings
    from io_pipeline.studies.accounts.trials import Trials

    settings = inputs.settings.accounts
    features = inputs.cell(account_features)
    accounts = features.read()
    campaigns = [inputs.campaigns[name] for name in inputs.names]
    by_seed = [Trials(accounts, campaigns, settings, seed) for seed in settings.seeds]
    fits = (trial for each in by_seed for trial in chain(each.within_campaigns(), each.across_campaigns()))
    trials = recorder.record(track(fits, "accounts"))
    notes = list(dict.fromkeys(note for each in by_seed for note in each.notes))
    if not trials:
        raise CannotRun(" ".join(notes))

    findings = accounts_findings(trials)
    described = describe_campaigns(accounts, features.read("client_use"), inputs.with_role("io"))
    findings.notes += notes
    findings.tables |= described.tables
    findings.figures |= described.figures
    with open_posts(inputs, inputs.with_role("io")) as database:
        findings.tables["repeated_texts"] = database.frame("accounts/repeated_texts")
    recorder.log_model_input(accounts)
    if settings.apply_to:
        applied = _in_the_wild(inputs, by_seed[0])
        findings.tables |= applied.tables
        findings.notes += applied.notes
    return with_audit(findings, audit_classes(inputs, inputs.names))


def _in_the_wild(inputs: Inputs, trials: "Trials") -> "Findings":
    """Section V-A: the forest on an unlabelled collection."""
    from io_pipeline.evaluation.metrics import THRESHOLD
    from io_pipeline.evaluation.results import Findings

    settings = inputs.settings.accounts
    wild, client_use = read_account_rows(inputs, settings.apply_to)
    if settings.client:
        wild = wild.merge(client_use.loc[client_use["client"] == settings.client, _ACCOUNT].drop_duplicates())
    if wild.empty:
        return Findings(notes=[f"No account of {', '.join(settings.apply_to)} used the client {settings.client!r}."])
    scores = trials.on_everything(wild).predict(wild).sort_values("score", ascending=False, kind="stable")
    scores = scores.assign(is_flagged=scores["score"] >= THRESHOLD)
    known = trials.accounts[[*_ACCOUNT, "campaign"]].rename(columns={"campaign": "known_in"})
    with open_posts(inputs, settings.apply_to) as database:
        database.register("flags", scores)
        database.register("lexicon", lexicon_table())
        tables = {"in_the_wild": scores.merge(known, how="left"), "table_vii": database.frame("accounts/top_words")}
    note = f"In the wild: {scores['is_flagged'].sum():,} of {len(scores):,} accounts score 0.5 or more."
    return Findings(tables=tables, notes=[note])
