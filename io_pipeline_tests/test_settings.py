import json
from pathlib import Path

import pytest

from io_pipeline.errors import UserError
from io_pipeline.settings import parse_settings, sections


def test_overrides_beat_the_file_and_the_file_beats_defaults(space):
    space.home.create()
    assert space.lake().settings == parse_settings({})
    edited = (
        space.home.settings_file.read_text()
        .replace("# k_top: 2500", "k_top: 7")
        .replace("# gamma_max: 0.54", "gamma_max: 2")
    )
    space.home.settings_file.write_text(edited)
    graph = space.lake("graph.gamma_max=3", "graph.seeds=4,5").settings.graph
    assert (graph.k_top, graph.gamma_max, graph.seeds, graph.hidden_units) == (7, 3, [4, 5], 64)


def test_every_line_of_the_template_can_be_uncommented(space):
    space.home.create()
    space.home.settings_file.write_text(space.home.settings_file.read_text().replace("\n  # ", "\n  "))
    assert space.lake().settings == parse_settings({})


def test_a_misspelt_key_in_the_file_is_refused(space):
    space.home.create()
    space.home.settings_file.write_text("graph:\n  ktop: 3\n")
    with pytest.raises(UserError, match=r"Did you mean graph\.k_top"):
        space.lake()


def test_the_docs_have_every_setting_with_its_default():
    page = (Path(__file__).parents[1] / "docs" / "settings.md").read_text(encoding="utf-8")
    for model in sections().values():
        for key, field in model.model_fields.items():
            assert f"| `{key}` | `{json.dumps(field.default)}` | {field.description} |" in page
