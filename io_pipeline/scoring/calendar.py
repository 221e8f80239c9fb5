"""When a post was made, as terms. An operation's accounts are worked in the same shifts, on the same tasks."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_SHIFT_HOURS = 3


def calendar_terms(posts: pa.Table, months: set[str]) -> dict[str, pa.ChunkedArray]:
    """For each kind of term, one text or null for each post. Dates count only in `months`."""
    codes, hours = pd.factorize(posts["posted_at"].to_pandas().dt.floor("h"))
    is_timed = pc.is_valid(posts["hour_of_day"]).to_numpy(zero_copy_only=False)
    is_dated = pc.is_in(posts["month"], pa.array(sorted(months), posts["month"].type)).to_numpy(zero_copy_only=False)

    def for_each_post(texts: pd.Index, is_known: np.ndarray) -> pa.ChunkedArray:
        return pa.chunked_array([pa.array(list(texts), pa.string()).take(pa.array(codes, mask=~is_known))])

    shifts = hours.floor(f"{_SHIFT_HOURS}h").strftime("the hours after %H:00 UTC on %Y-%m-%d")
    usual_hours = np.where(hours.day_of_week < 5, "weekdays", "weekends") + hours.strftime(" at %H:00 UTC")
    subreddits, held = pc.cast(posts["subreddit"], pa.string()), for_each_post(hours.strftime("%Y-%m"), is_dated)
    return {
        "shift": for_each_post(shifts, is_timed & is_dated),
        "usual_hour": for_each_post(usual_hours, is_timed),
        "subreddit_in_month": pc.binary_join_element_wise("r/", subreddits, " in ", held, ""),
    }
