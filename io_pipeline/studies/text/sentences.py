"""Section 4.2: from posts to clean sentences, and seeded samples of them."""

import html
import re

import pandas as pd

URL_TOKEN = "[URL]"
MIN_CHARACTERS = 10
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((?:https?://|www\.|/)(?:[^\s()]|\([^\s()]*\))*\)")
_LINK = re.compile(r"(?:https?://|\bwww\.)\S*[^\s.,;:!?)\]\"']", re.IGNORECASE)
_ABBREVIATIONS = r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Sen|Gov|Rep|Gen|Jr|Sr|vs|e\.g|i\.e)|\b[A-Z])\."
# An abbreviation is matched first, and left as it is.
_SENTENCE_END = re.compile(rf"{_ABBREVIATIONS}|(?P<end>[.!?…]+[\"'’”)\]]*)[ ]+|(?P<wide>[。！？])")


def split_sentences(text: str) -> list[str]:
    """A line break ends a sentence too."""
    text = html.unescape(text.replace("\\n", "\n").replace("\\t", " ").replace("\\r", ""))
    text = re.sub(r"\\([^\w\s]|_)", r"\1", text)
    text = _LINK.sub(URL_TOKEN, _MARKDOWN_LINK.sub(rf"\1 {URL_TOKEN}", text))
    text = re.sub(r"(?m)^[ \t>]+", "", text).replace("\t", " ")
    marked = _SENTENCE_END.sub(lambda match: f"{end}\n" if (end := match["end"] or match["wide"]) else match[0], text)
    sentences = (" ".join(line.split()) for line in marked.splitlines())
    return [sentence for sentence in sentences if len(sentence) >= MIN_CHARACTERS]


def shuffled_sentences(posts: pd.DataFrame, seed: int) -> pd.DataFrame:
    """From (author, post, text) rows to one row per distinct sentence, in an order that the seed decides."""
    rows = posts.assign(text=posts["text"].map(split_sentences)).explode("text").dropna(subset="text")
    rows = rows.drop_duplicates("text").reset_index(drop=True)
    order = pd.util.hash_array(rows["text"].to_numpy(object), hash_key=f"{seed:016d}").argsort(kind="stable")
    return rows.iloc[order].reset_index(drop=True)
