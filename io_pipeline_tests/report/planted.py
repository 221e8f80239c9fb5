"""An invented operation whose every fact is known, among strangers."""

from datetime import datetime, timedelta

import pandas as pd

from io_pipeline.simulate.scenes import Scene

TEAM = [f"t{number:02}" for number in range(12)]
# Six accounts were made on each.
WAVES = ("2018-11-05", "2019-01-14")
# Twenty working days, from a Monday.
DAYS = pd.bdate_range("2019-03-04", periods=20).to_pydatetime()
SLOGAN = "Bread &amp; roses for every village along the northern river, and soon"
ARABIC = "الخبز والورد لكل قرية على النهر الشمالي"


def _post(place, moment, **columns):
    return {
        "account_id": TEAM[place],
        "account_name": f"Name_{TEAM[place]}",
        "account_created_at": f"{WAVES[place // 6]} 09:{place:02}:00",
        "post_id": f"p{moment:%m%d%H}{place:02}",
        "posted_at": f"{moment + timedelta(seconds=1 + 3 * place)}",
        **columns,
    }


def _team_posts():
    """Each day, 3 s apart: all repost at 02:10, eight reply at 05:10, and all paste a text at 08:10."""
    for number, day in enumerate(DAYS):
        repost = {"is_repost": True, "reposted_account_id": "900", "reposted_post_id": f"original{number}"}
        reply = {"reply_to_account_id": "901", "reply_to_post_id": f"speech{number}"}
        pasted = SLOGAN if number < 10 else " ".join(f"{letter}{'x' * number}" for letter in "abcdefgh")
        for place in range(len(TEAM)):
            yield _post(place, day.replace(hour=2, minute=10), text=f"RT @ministry: {ARABIC} {number}", **repost)
            if place < 8:
                yield _post(place, day.replace(hour=5, minute=10), text="@opposition no", **reply)
            text = f"{pasted} #bread https://front.example/{number}"
            yield _post(place, day.replace(hour=8, minute=10), text=text)


def _strangers(seed):
    posts = Scene(seed).strangers(80)
    for column in ("posted_at", "account_created_at"):
        posts[column] = [f"{datetime(1970, 1, 1) + timedelta(seconds=int(one))}" for one in posts[column]]
    return posts.to_dict("records")


def add_planted(space, name="planted", with_team=True):
    rows = [*(_team_posts() if with_team else []), *_strangers(seed=int(with_team))]
    space.add(name, space.write(f"{name}.csv", rows), role="unlabelled", platform="twitter")
    return space
