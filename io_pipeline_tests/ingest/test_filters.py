import pytest

RECORDS = [
    {"id": f"{user}x{day}", "author": f"User{user}", "created_utc": 1546344000 + 86400 * day, "body": "b",
     "subreddit": "Politics" if day == 0 and user < 100 else "cats"}
    for user in range(200)
    for day in range(3)
]  # fmt: skip


def kept(space, *options):
    space.cli("add", "c", space.write("RC.jsonl", RECORDS), "--role", "control", *options)
    counts = space.build().counts()
    assert counts["kept"] + counts["filtered"] == counts["read"] == 600
    rows = dict(space.rows("select account_id, count(*) from posts group by 1"))
    space.cli("remove", "c")
    return rows


@pytest.mark.parametrize("saved", ["u/user1\r\n@USER2\r\n", "\ufeffkarma;Author\n5;User1\n6;User2\n"])
def test_account_lists(space, saved):
    path = space.write("list.txt", saved)
    assert kept(space, "--keep-accounts", path) == {"User1": 3, "User2": 3}
    assert {f"User{n}" for n in range(200)} - kept(space, "--exclude-accounts", path).keys() == {"User1", "User2"}


def test_subreddits_and_days(space):
    assert kept(space, "--subreddit", "r/politics") == {f"User{n}": 1 for n in range(100)}
    assert kept(space, "--since", "2019-01-02", "--until", "2019-01-02") == {f"User{n}": 1 for n in range(200)}


def test_a_sample_of_a_subreddits_authors_has_their_whole_histories(space):
    options = ("--authors-of", "politics", "--sample", "0.5")
    sample = kept(space, *options)
    assert set(sample.values()) == {3}
    assert 35 <= len(sample) <= 65 and all(int(name[4:]) < 100 for name in sample)
    assert kept(space, *options) == sample != kept(space, *options, "--seed", "1")
