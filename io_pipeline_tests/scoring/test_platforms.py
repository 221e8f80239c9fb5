import json
from datetime import UTC, datetime

import pandas as pd

from io_pipeline.simulate.scenes import Scene
from io_pipeline_tests.inputs import cells_of


def test_a_team_that_shares_links_across_three_platforms_is_one_cluster(space):
    scene = Scene(seed=3)
    posts = pd.concat([scene.strangers(150), scene.linking_team(9)], ignore_index=True)
    tweets, views, messages = [], [], []
    for post in posts.itertuples():
        words, _, address = post.text.partition(" https://")
        links = [f"https://{address}"] if address else []
        moment = datetime.fromtimestamp(post.posted_at, UTC).isoformat()
        platform = int(post.account_id.rpartition("-")[2]) % 3
        if platform == 0:
            user = {"id": post.account_id, "username": post.account_id}
            tweets.append(
                {
                    "id": post.Index,
                    "date": moment,
                    "user": user,
                    "rawContent": words,
                    "links": [{"url": one} for one in links],
                }
            )
        elif platform == 1:
            record = {
                "text": words,
                "createdAt": moment,
                "facets": [{"features": [{"uri": f"{one}?utm_source=b"}]} for one in links],
            }
            views.append(
                {"uri": f"at://x/app.bsky.feed.post/{post.Index}", "author": {"did": post.account_id}, "record": record}
            )
        else:
            text = [words, *({"type": "text_link", "text": " here", "href": one} for one in links)]
            messages.append(
                {"id": post.Index, "type": "message", "date": moment, "from_id": post.account_id, "text": text}
            )
    chat = space.write("result.json", json.dumps({"id": 1, "messages": messages}))
    space.add("c", space.write("x.jsonl", tweets), space.write("b.jsonl", views), chat, role="unlabelled")
    [cell] = cells_of(space.lake(), "account_scores")
    flagged = cell.read().query("flagged")
    assert flagged["account_id"].str.startswith("operator").all() and set(flagged["cluster"]) == {1}
    assert flagged["platform"].value_counts().to_dict() == {"twitter": 3, "bluesky": 3, "telegram": 3}
