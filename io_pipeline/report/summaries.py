"""What a cluster did, in a few sentences. Each function gives its sentence, or nothing where there is nothing to say."""

from collections import Counter

from io_pipeline.report.briefs import Brief
from io_pipeline.report.calendar import CITIES, WORKING_HOURS, middle_span, waves, week_of, working_shares
from io_pipeline.report.listings import ACT_NAMES
from io_pipeline.report.phrases import counted, excerpt, handle, listed

_NAMED = 3
_MOST_POSTS = 0.9
_QUOTE_LENGTH = 140
# Less than these does not describe a cluster.
_MIN_TIMES_ADDRESSED = 10
_MIN_COPYING_SHARE = 0.05
# Fewer posts, or posts on fewer days, show no daily habit.
_MIN_POSTS = 30
_MIN_DAYS = 5
# Whole populations post up to about half of their posts in their busiest eight hours.
_OFFICE_SHARE = 0.7
_OFFICE_OPENINGS = (8, 9)


def _size(brief: Brief) -> str | None:
    cluster = brief.cluster
    flagged = (
        "all" if cluster["flagged_accounts"] == cluster["accounts"] else f"{cluster['flagged_accounts']:,} of them"
    )
    sentence = f"It has {counted(cluster['accounts'], 'account')}, {flagged} flagged."
    if not (days := brief.by_day("posts")):
        return sentence
    who = "They" if cluster["posting_accounts"] == cluster["accounts"] else f"{cluster['posting_accounts']:,} of them"
    whole = days[0][0], days[-1][0]
    sentence += f" {who} made {counted(cluster['posts'], 'post')} {_span(*whole)}"
    middle = middle_span(days, _MOST_POSTS)
    is_concentrated = 2 * (middle[1] - middle[0]) < whole[1] - whole[0]
    return sentence + (f", nine in ten of them {_span(*middle)}." if is_concentrated else ".")


def _span(first: object, last: object) -> str:
    return f"on {first}" if first == last else f"from {first} to {last}"


def _grounds(brief: Brief) -> str | None:
    tests = sorted(
        (row for row in brief.views["cluster_reasons"] if row["p_value"] is not None), key=lambda row: -row["accounts"]
    )
    if not brief.views["cluster_reasons"]:
        return "To see why they are grouped and what they did, score again: io-pipeline run scores"
    grounds = [f"{row['accounts']:,} {row['ground']}" for row in tests[:_NAMED]]
    added = " Others were added for being like those." * (len(tests) < len(brief.views["cluster_reasons"]))
    return f"They are grouped because {'; '.join(grounds)}.{added}" if grounds else None


def _creation(brief: Brief) -> str | None:
    if not (days := brief.by_day("accounts_created")):
        return None
    if not (found := waves(days)):
        return f"The accounts were made {_span(days[0][0], days[-1][0])}, in no wave."
    parts = [f"{wave.accounts:,} {_span(wave.first, wave.last)}" for wave in found]
    return f"Accounts were made in {counted(len(found), 'wave')}: {listed(parts)}."


def _addressed(brief: Brief, relation: str) -> list[str]:
    names = []
    for row in brief.targets(relation):
        times = row["reposts"] if relation == "amplified" else row["replies"] + row["mentions"]
        own = ", one of them" if row["is_member"] else ""
        if row["accounts"] > 1 and times >= _MIN_TIMES_ADDRESSED:
            names.append(f"{handle(row['platform'], row['name'])} ({times:,} times{own})")
    return names[:_NAMED]


def _amplified(brief: Brief) -> str | None:
    names = _addressed(brief, "amplified")
    return f"They amplified {listed(names)} by reposting." if names else None


def _targeted(brief: Brief) -> str | None:
    names = _addressed(brief, "targeted")
    return f"They targeted {listed(names)} with replies or mentions." if names else None


def _pushed(brief: Brief) -> str | None:
    forms = {"hashtag": "#{}", "subreddit": "r/{}", "site": "links to {}"}
    things = [
        f"{form.format(row['item'])} ({counted(row['accounts'], 'account')})"
        for kind, form in forms.items()
        for row in brief.content(kind)[:2]
    ]
    return f"They pushed {listed(things)}." if things else None


def _copied(brief: Brief) -> str | None:
    copies = brief.content("text")
    if not copies or copies[0]["accounts"] < _MIN_COPYING_SHARE * brief.cluster["posting_accounts"]:
        return None
    text = excerpt(" ".join(copies[0]["text"].split()), _QUOTE_LENGTH)
    return f"{copies[0]['accounts']:,} of them posted this, or nearly: “{text}”"


def _hours(brief: Brief) -> str | None:
    week = week_of(brief, "posts")
    if week.sum() < _MIN_POSTS or len(brief.by_day("posts")) < _MIN_DAYS:
        return None
    shares = working_shares(week)
    start = int(shares.argmax())
    sentence = f"{shares[start]:.0%} of their posts fall in the eight hours {_working_day(start)} UTC"
    if (others := week_of(brief, "unclustered_posts")).sum() >= _MIN_POSTS:
        sentence += f", against {working_shares(others)[start]:.0%} for accounts in no cluster"
    if shares[start] < _OFFICE_SHARE:
        return f"{sentence}."
    zones = [f"{_working_day(opening)} at {_zone(opening - start)}" for opening in _OFFICE_OPENINGS]
    return f"{sentence}. That would be an office day {', or '.join(zones)}."


def _working_day(start: int) -> str:
    return f"from {start:02}:00 to {(start + WORKING_HOURS) % 24:02}:00"


def _zone(hours_ahead: int) -> str:
    offset = (hours_ahead + 11) % 24 - 11
    return f"UTC{offset:+}" + (f" ({CITIES[offset]})" if offset in CITIES else "")


def _joint_acts(brief: Brief) -> str | None:
    if not (acts := brief.views["cluster_acts"]):
        return None
    kinds = Counter(sorted(act["kind"] for act in acts))
    parts = [f"{count:,} {ACT_NAMES[kind]}" for kind, count in kinds.most_common()]
    return f"Two or more of them acted together {counted(len(acts), 'time')}: {listed(parts)}."


def summary(brief: Brief) -> list[str]:
    told = [one(brief) for one in (_grounds, _creation, _amplified, _targeted, _pushed, _copied, _hours, _joint_acts)]
    return list(filter(None, [_size(brief), brief.cluster["looks_overt"], *told]))
