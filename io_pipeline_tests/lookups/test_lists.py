import pytest

from io_pipeline.errors import UserError
from io_pipeline.lookups.clients import imitated, is_fake
from io_pipeline.lookups.domain_lists import domain_table, list_files
from io_pipeline.lookups.events import read_events
from io_pipeline_tests.workspace import REAL_DATA, needs_real_data


def categories(lake):
    table = domain_table(list_files(lake)).to_pandas()
    return table.groupby(table["host"] + table["path"])["category"].agg(set).to_dict()


def test_lists_as_people_save_them(space):
    space.write("lists/sports/domains", "# mine\r\nKick.example\r\nhttps://www.run.example/\r\n")
    space.write(
        "lists/ideology.csv",
        "\ufeffSites;;\nDomain;Ideology;Type\nl.example;-0,6;local\nc.example/news;0,1;\ncnn.com;;\n",
    )
    other = space.write("x.csv", "name,domain\nShop,buy.example\n")
    found = categories(space.lake(f"content.domain_lists={space.folder / 'lists'},commercial={other}"))
    assert found.items() >= {
        "kick.example": {"sport"}, "run.example": {"sport"}, "l.example": {"left", "local", "political", "news"},
        "c.example/news": {"news"}, "buy.example": {"commercial"}, "cnn.com": {"news"}, "espn.com": {"sport"},
    }.items()  # fmt: skip


def test_a_list_of_no_known_kind_is_refused(space):
    with pytest.raises(UserError, match="CATEGORY=PATH"):
        list_files(space.lake(f"content.domain_lists={space.write('mine/x.txt', 'a.example')}"))


@needs_real_data
def test_the_published_lists_load_as_they_are(space):
    found = categories(space.lake(f"content.domain_lists={REAL_DATA / 'lists'}"))
    assert len(found) > 45_000
    assert set().union(*found.values()) == {
        "news",
        "political",
        "left",
        "right",
        "national",
        "local",
        "commercial",
        "sport",
        "shortener",
    }


def test_events(space):
    events = read_events(
        space.lake().connect(),
        space.write("e.csv", "Event;Date;Significance\na;25/03/2016;2,5\nb;01/04/2016;1\nc;2016-05;4\nd;42461;3\n"),
    )
    assert events.to_numpy().tolist() == [["2016-03", 2.5], ["2016-04", 1], ["2016-05", 4], ["2016-04", 3]]
    for date in ("01/04/2016", "2016", "20160401"):
        with pytest.raises(UserError, match="unreadable or fits two orders"):
            read_events(space.lake().connect(), space.write("e.csv", f"date\n{date}\n"))
    with pytest.raises(UserError, match="'inf', which is not a number"):
        read_events(space.lake().connect(), space.write("e.csv", "date,significance\n2016-05,inf\n"))


def test_the_near_misses_of_table_ii():
    originals = {
        "Twitter for Android": [
            "Twitter for  Android",
            "Twidere for Android #2",
            "Twitter from Android",
            "android apps for twitter",
        ],
        "Twitter for iPad": ["Twitter for  iPad", "twtkr for iPad", "    twtkr for iPad"],
        "Twitter for iPhone": ["Twitter for iphons", "twitter for Iphone ios"],
        "Instagram": ["   Instagram"],
        "Hootsuite": ["hootsuite", "        HootSuite"],
        None: ["Twitter for iPhone", "Echofon", "web"],
    }
    assert {
        original: [name for name in names if imitated(name) == original] for original, names in originals.items()
    } == originals


def test_fake_clients():
    assert all(map(is_fake, ["Twitter for  Android", " Twitter for iOS", "hootsuite", "мой клиент"]))
    assert not any(map(is_fake, ["web", "dlvr.it", "Echofon", "ついっぷる", "تطبيق قرآني"]))
