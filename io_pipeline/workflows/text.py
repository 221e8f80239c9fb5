"""The text study."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.ingest.paths import is_paperwork
from io_pipeline.ingest.tables import attach_memberships, refresh_months
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.sentence_cache import cached_results
from io_pipeline.lake.user_tables import read_user_text
from io_pipeline.lake.views import open_posts
from io_pipeline.settings import split_label
from io_pipeline.workflows.study import Recorder, Study

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from io_pipeline.evaluation.results import Findings
    from io_pipeline.studies.text.encoder import Encoder

# A group's sample is drawn from this many of its posts, which leaves enough with a frequent entity.
_GROUP_POSTS = 50_000


class TextStudy(Study):
    target = name = "text"
    sections = ("text",)
    packages = ("studies/text",)

    @property
    def reads(self) -> list[str]:
        for name in (groups := self.lake.settings.text.group_campaigns):
            if self.lake.campaign(name).role != "control":
                raise UserError(f"text.group_campaigns names {name}, which is no control campaign.")
        return list(dict.fromkeys(self.campaigns + groups))

    @cached_property
    def group_files(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for label, name in map(split_label, self.lake.settings.text.groups):
            path = self.lake.home.root / Path(name).expanduser()
            if not path.exists():
                raise UserError(f"text.groups names {path}, which does not exist.")
            inside = [file for file in sorted(path.glob("*")) if file.is_file() and not is_paperwork(Path(file.name))]
            for group, file in (
                [(file.stem, file) for file in inside] if path.is_dir() else [(label or path.stem, path)]
            ):
                if files.setdefault(group, file) != file or group in self.lake.settings.text.group_campaigns:
                    raise UserError(f"Two groups are named {group}. Rename one with NAME=PATH in text.groups.")
        return files

    def _model(self, name: str) -> str:
        """A folder in the working folder or the home, or else a name to download."""
        folders = (base / Path(name).expanduser() for base in (Path.cwd(), self.lake.home.root))
        return str(next((folder for folder in folders if folder.is_dir()), name))

    def data_fingerprint(self) -> str:
        settings = self.lake.settings.text
        folders = [Path(self._model(name)) for name in (settings.encoder, settings.entity_model)]
        files = [*self.group_files.values(), *(file for folder in folders for file in sorted(folder.rglob("*")))]
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return fingerprint(self.tables_fingerprint("account_activity", "text/*"), stamps)

    def _sampled(self, campaigns: list[str], posts: int) -> "pd.DataFrame":
        from io_pipeline.studies.text.sentences import shuffled_sentences

        settings = self.lake.settings.text
        with open_posts(self.lake, self.reads) as database:
            attach_memberships(self.lake, database, self.reads)
            options = {"reddit_kinds": settings.reddit_kinds, "seed": str(settings.seed), "size": posts}
            return shuffled_sentences(
                database.frame("text/sampled_posts", campaigns=campaigns, **options), settings.seed
            )

    def prepare(self) -> None:
        from io_pipeline.studies.text.corpus import study_sentences

        super().prepare()
        settings = self.lake.settings.text
        groups = [*self.group_files, *settings.group_campaigns]
        for setting in ("reference_groups", "second_language_groups"):
            for name in set(getattr(settings, setting)) - set(groups):
                raise UserError(
                    f"text.{setting} names {name}, which is no group (groups: {', '.join(groups) or 'none'})."
                )
        self.reference = settings.reference_groups or [
            name for name in groups if name not in settings.second_language_groups
        ]
        if groups and not self.reference:
            raise UserError("The audit needs a group to compare with. Name one in text.reference_groups.")
        if not (controls := [name for name in self.with_role("control") if name not in settings.group_campaigns]):
            raise CannotRun("all its control campaigns are in text.group_campaigns, which leaves none to train on.")
        for name in self.reads:
            refresh_months(self.lake, "account_activity", name, self.lake.months(name))
        classes = [self._sampled(names, 2 * settings.sentences_per_class) for names in (self.with_role("io"), controls)]
        self.sentences = study_sentences(classes[0], classes[1], settings)

    def _groups(self) -> dict[str, "pd.DataFrame"]:
        import pandas as pd

        from io_pipeline.studies.text.sentences import shuffled_sentences

        settings = self.lake.settings.text
        groups = {name: self._sampled([name], _GROUP_POSTS) for name in settings.group_campaigns}
        for name, path in self.group_files.items():
            lines = pd.DataFrame({"author": None, "post": "", "text": read_user_text(path).splitlines()})
            groups[name] = shuffled_sentences(lines, settings.seed)
        taken = set(self.sentences["text"])
        for name, rows in groups.items():
            groups[name] = rows[~rows["text"].isin(taken)]
            taken |= set(rows["text"])
            if groups[name].empty:
                raise UserError(f"The group {name} has no sentence of its own with 10 characters or more.")
        return groups

    @cached_property
    def device(self) -> str:
        from io_pipeline.devices import choose_device

        return choose_device(self.lake.settings.text.device, "text.device").type

    @cached_property
    def encoder(self) -> "Encoder":
        from io_pipeline.studies.text.encoder import Encoder

        settings = self.lake.settings.text
        return Encoder(self._model(settings.encoder), settings.max_tokens, self.device)

    def _tagged(self, rows: "pd.DataFrame") -> "pd.DataFrame":
        from io_pipeline.studies.text.entities import Tagger, mask

        tagger, texts = Tagger(self._model(self.lake.settings.text.entity_model), self.device), list(rows["text"])
        results = cached_results(
            self.lake.home, "entities", tagger.version(), texts,
            lambda missing: enumerate(json.dumps(found).encode() for found in tagger.tag(missing)),
        )  # fmt: skip
        entities = [json.loads(result) for result in results]
        return rows.assign(entities=entities, unmasked=texts, masked=list(map(mask, texts, entities)))

    def mask_sentences(self) -> None:
        """After `prepare`: adds the groups' sentences, and each sentence's entities and masked form."""
        import pandas as pd

        from io_pipeline.studies.text.corpus import group_sentences
        from io_pipeline.studies.text.entities import frequent_entities

        # A model that cannot be had should say so before the slow part.
        self.encoder.version()
        settings, groups, study = self.lake.settings.text, self._groups(), self._tagged(self.sentences)
        self.frequent = frequent_entities(study[study["label"] == 1], settings.frequent_entities)
        samples = [
            group_sentences(name, rows, list(self.frequent["entity"]), settings) for name, rows in groups.items()
        ]
        self.sentences = pd.concat([study, *([self._tagged(pd.concat(samples))] if samples else [])], ignore_index=True)

    def vectors(self, masking: str) -> "np.ndarray":
        import numpy as np

        results = cached_results(
            self.lake.home, "vectors", self.encoder.version(), list(self.sentences[masking]),
            lambda missing: ((number, vector.tobytes()) for number, vector in self.encoder.embed(missing)),
        )  # fmt: skip
        return np.stack([np.frombuffer(result, np.float32) for result in results])

    def conduct(self, run: Recorder) -> "Findings":
        from io_pipeline.studies.text.audit import audit_table
        from io_pipeline.studies.text.classifiers import fine_tuned_scores, frozen_scores
        from io_pipeline.studies.text.evaluation import MASKINGS, cross_validate
        from io_pipeline.studies.text.summary import text_findings, trials_of

        self.mask_sentences()
        settings, sentences = self.lake.settings.text, self.sentences
        labels, vectors = (
            sentences["label"].to_numpy(),
            {} if settings.fine_tune else {one: self.vectors(one) for one in MASKINGS},
        )

        def classify(masking: str, weights: "np.ndarray") -> "np.ndarray":
            if settings.fine_tune:
                return fine_tuned_scores(self.encoder, list(sentences[masking]), labels, weights, settings)
            return frozen_scores(vectors[masking], labels, weights, settings.inverse_penalty)

        outcomes = list(cross_validate(sentences, classify, settings))
        run.record(trials_of(outcomes, "+".join(self.with_role("io")), settings))
        chosen = [one for one in outcomes if one.split == settings.split]
        audit = (
            audit_table(sentences, chosen, list(self.frequent["entity"]), self.reference) if self.reference else None
        )
        findings = text_findings(outcomes, audit, settings)
        findings.tables["table_1"] = self.frequent
        findings.tables["sentence_counts"] = (
            sentences.groupby(["use", "group", "label"]).size().reset_index(name="sentences")
        )
        if anonymous := [name for name in settings.second_language_groups if name in self.group_files]:
            findings.notes.append(
                f"The files of {', '.join(anonymous)} name no authors, so training and audit are disjoint by sentence only."
            )
        return findings
