"""The sentences of the text study, and what two pretrained models make of them."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.sentence_cache import cached_results
from io_pipeline.lake.user_tables import read_user_text
from io_pipeline.pipeline.declaration import WHOLE, Key, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.labels import both_classes
from io_pipeline.pipeline.tables.together import attach_memberships, open_posts, together
from io_pipeline.pipeline.tables.writer_groups import group_files, reference_groups
from io_pipeline.settings import TextSettings, setting_names

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.studies.text.encoder import Encoder

# A group's sample is drawn from this many of its posts, which leaves enough with a frequent entity.
_GROUP_POSTS = 50_000
_ONLY_FOR_TRAINING = [
    "repeats",
    "inverse_penalty",
    "fine_tune",
    "epochs",
    "batch_size",
    "learning_rate",
    "max_rate_ratio",
]
text_campaigns = both_classes("text.campaigns")


def with_groups(lake: Lake, key: Key) -> list[str]:
    for name in (groups := lake.settings.text.group_campaigns):
        if lake.campaign(name).role != "control":
            raise UserError(f"text.group_campaigns names {name}, which is no control campaign.")
    return [*key.campaigns, *groups]


def _model(lake: Lake, name: str) -> list[Any]:
    """A folder in the working folder or the home, and then its files. Or else just a name to download."""
    folders = (base / Path(name).expanduser() for base in (Path.cwd(), lake.home.root))
    folder = next((folder for folder in folders if folder.is_dir()), None)
    return [folder, *sorted(folder.rglob("*"))] if folder else [name]


def text_files(lake: Lake, key: Key) -> dict[str, Any]:
    settings = lake.settings.text
    return {
        "groups": group_files(lake),
        "encoder": _model(lake, settings.encoder),
        "entity_model": _model(lake, settings.entity_model),
    }


def _device(settings: TextSettings) -> str:
    from io_pipeline.devices import choose_device

    return choose_device(settings.device, "text.device").type


def open_encoder(inputs: Inputs) -> "Encoder":
    from io_pipeline.studies.text.encoder import Encoder

    settings = inputs.settings.text
    return Encoder(str(inputs.outside["encoder"][0]), settings.max_tokens, _device(settings))


def _sampled(inputs: Inputs, campaigns: list[str], posts: int) -> "pd.DataFrame":
    from io_pipeline.studies.text.sentences import shuffled_sentences

    settings = inputs.settings.text
    with open_posts(inputs, list(inputs.campaigns)) as database:
        attach_memberships(inputs, database, list(inputs.campaigns))
        options = {"reddit_kinds": settings.reddit_kinds, "seed": str(settings.seed), "size": posts}
        return shuffled_sentences(database.frame("text/sampled_posts", campaigns=campaigns, **options), settings.seed)


def _groups(inputs: Inputs, taken: set[str]) -> dict[str, "pd.DataFrame"]:
    """Each group's sentences, without those that the study or an earlier group has taken."""
    import pandas as pd

    from io_pipeline.studies.text.sentences import shuffled_sentences

    settings = inputs.settings.text
    groups = {name: _sampled(inputs, [name], _GROUP_POSTS) for name in settings.group_campaigns}
    for name, path in inputs.outside["groups"].items():
        lines = pd.DataFrame({"author": None, "post": "", "text": read_user_text(path).splitlines()})
        groups[name] = shuffled_sentences(lines, settings.seed)
    for name, rows in groups.items():
        groups[name] = rows[~rows["text"].isin(taken)]
        taken = taken | set(rows["text"])
        if groups[name].empty:
            raise UserError(f"The group {name} has no sentence of its own with 10 characters or more.")
    return groups


def _tagged(inputs: Inputs, rows: "pd.DataFrame") -> "pd.DataFrame":
    from io_pipeline.studies.text.entities import Tagger, mask

    tagger = Tagger(str(inputs.outside["entity_model"][0]), _device(inputs.settings.text))
    texts = list(rows["text"])
    results = cached_results(
        inputs.cache_folder, "entities", tagger.version(), texts,
        lambda missing: enumerate(json.dumps(found).encode() for found in tagger.tag(missing)),
    )  # fmt: skip
    entities = [json.loads(result) for result in results]
    return rows.assign(entities=entities, unmasked=texts, masked=list(map(mask, texts, entities)))


@table(
    WHOLE,
    "text",
    inputs=together(campaigns=with_groups),
    settings=setting_names("text", without=_ONLY_FOR_TRAINING),
    campaigns=text_campaigns,
    outside=text_files,
    uses_labels=True,
)
def masked_sentences(inputs: Inputs, target: Path) -> Facts:
    """A sample of each class's sentences, each also with its names of people, places and bodies replaced by a tag."""
    import pandas as pd

    from io_pipeline.studies.text.corpus import group_sentences, study_sentences
    from io_pipeline.studies.text.entities import frequent_entities

    settings = inputs.settings.text
    controls = [name for name in inputs.with_role("control") if name not in settings.group_campaigns]
    if not controls:
        raise CannotRun("all its control campaigns are in text.group_campaigns, which leaves none to train on.")
    posts = 2 * settings.sentences_per_class
    sample = study_sentences(
        _sampled(inputs, inputs.with_role("io"), posts), _sampled(inputs, controls, posts), settings
    )
    # A wrong group, or a model that cannot be had, should say so before the slow part.
    reference_groups(inputs)
    open_encoder(inputs).version()
    groups = _groups(inputs, set(sample["text"]))

    sample = _tagged(inputs, sample)
    frequent = frequent_entities(sample[sample["label"] == 1], settings.frequent_entities)
    audited = [group_sentences(name, rows, list(frequent["entity"]), settings) for name, rows in groups.items()]
    sentences = pd.concat([sample, _tagged(inputs, pd.concat(audited))], ignore_index=True) if audited else sample
    write_frame(frequent, target.with_stem("frequent_entities"))
    return write_frame(sentences.drop(columns="entities"), target)


def _frozen_campaigns(lake: Lake) -> list[str]:
    if lake.settings.text.fine_tune:
        raise CannotRun("text.fine_tune trains the encoder, and so needs no vectors.")
    return text_campaigns(lake)


@table(
    WHOLE,
    "text",
    inputs=[masked_sentences],
    settings=["text.encoder", "text.max_tokens", "text.device"],
    campaigns=_frozen_campaigns,
    outside=text_files,
)
def sentence_vectors(inputs: Inputs, target: Path) -> Facts:
    """Each of those sentences, masked and not, as a vector from a pretrained language model."""
    import pandas as pd

    from io_pipeline.studies.text.evaluation import MASKINGS

    encoder = open_encoder(inputs)
    sentences = inputs.cell(masked_sentences).read()
    vectors = {
        masking: cached_results(
            inputs.cache_folder, "vectors", encoder.version(), list(sentences[masking]),
            lambda missing: ((number, vector.tobytes()) for number, vector in encoder.embed(missing)),
        )
        for masking in MASKINGS
    }  # fmt: skip
    return write_frame(pd.DataFrame(vectors), target)
