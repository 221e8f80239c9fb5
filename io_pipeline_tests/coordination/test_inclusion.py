from io_pipeline.coordination.inclusion import inclusion_table
from io_pipeline.lake.cells import Cell
from io_pipeline.pipeline.tables.graph import load_graph, write_graph
from io_pipeline_tests.inputs import inputs_with

RULES = {
    "min_active_months": 2,
    "min_posts": 4,
    "min_url_shares": 3,
    "min_domains": 2,
    "min_co_urls": 3,
    "min_neighbours": 2,
}


def test_each_rule_removes_the_account_that_just_misses_it(space):
    one, two, three, own = "a.example/1", "a.example/2", "b.example/3", "c.example/"
    links = {
        "ok1": [one, two, three, ""],
        "ok2": [one, two, three, ""],
        "months": [own + "a", own + "b", own + "c", ""],
        "posts": [one, two, three],
        "url_shares": [own + "d", own + "e", "", ""],
        "domains": [one, two, "t.co/abcdefghij", ""],
        "co_urls": [own + "f", own + "g", "d.example/1", ""],
        "neighbours": ["e.example/1", "e.example/2", "f.example/1", ""],
        "neighbours2": ["e.example/1", "e.example/2", "f.example/1", ""],
    }
    rows = [
        {"account_id": name, "posted_at": f"2019-0{1 if n < 2 or name == 'months' else 2}-1{n} 10:00", "urls": link}
        for name, shared in links.items()
        for n, link in enumerate(shared)
    ]
    settings = [f"inclusion.{rule}={value}" for rule, value in RULES.items()] + ["coordination.edge_min_co_urls=3"]
    lake = space.read("p.csv", rows).lake(*settings)
    inputs = inputs_with(lake, "domain_counts", "co_url_histograms", "censored_edges")
    cell = Cell(lake.home, space.folder)
    candidates = write_graph(inputs, ["c"], lake.settings.inclusion, cell.path)
    assert inclusion_table(candidates).to_dict("records") == [
        {"campaign": "c", "accounts": 9, **dict.fromkeys(RULES, 1), "min_neighbours": 2, "included": 2}
    ]
    graph = load_graph(inputs, cell)
    assert list(graph.accounts["account_id"]) == ["ok1", "ok2"]
    assert graph.edges.tolist() == [[0, 1]] and graph.co_urls.toarray()[0, :2].tolist() == [3, 0]
    assert list(graph.domains) == ["a.example", "b.example"] and graph.domain_counts.toarray().tolist() == [
        [2, 1],
        [2, 1],
    ]
