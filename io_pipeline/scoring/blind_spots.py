"""What the detector could not have seen in a collection. Finding nobody is no proof that nobody is there."""

from io_pipeline.scoring.collection import DAY, Collection, resolution_of

# Something is missing if most accounts or posts lack it.
_MOST = 0.5
# Repeated acts, and a shift, take at least this much to show.
_FEW_POSTS = 3
_FEW_DAYS = 14


def blind_spots(collection: Collection) -> list[str]:
    posts = collection.posts
    resolutions = resolution_of(posts["second"].to_numpy())
    has_text = len(collection.acts.get("text", ())) > 0
    conditions = {
        "accounts made in batches, as most have no date of creation": len(collection.created) < _MOST * collection.size,
        "copied or templated texts, as there are none to compare": not has_text,
        "teams that reply together, as no post says what it answers": "reply" not in collection.acts,
        "accounts that act together, as most posts have no time of day": (resolutions == DAY).sum()
        > _MOST * len(posts),
        "accounts that act seconds apart, as most times are rounded": (resolutions > 1).sum() > _MOST * len(posts),
        f"repeated acts, as most accounts have under {_FEW_POSTS} posts": collection.accounts["posts"].median()
        < _FEW_POSTS,
        f"teams that work shifts, as there are under {_FEW_DAYS} days of posts": (posts["second"] // DAY).nunique()
        < _FEW_DAYS,
        "a team that only passes on links or reposts as promptly as fans do": True,
        "an operator who acts alone": True,
    }
    return [spot for spot, holds in conditions.items() if holds]
