"""A small offline language detector."""

from collections.abc import Iterable


def detect_languages(texts: Iterable[str | None]) -> list[str | None]:
    """Two-letter codes. A text without a letter has none."""
    import py3langid

    texts = list(texts)
    found = {text: py3langid.classify(text)[0] for text in set(texts) if text and any(map(str.isalpha, text))}
    return [found.get(text or "") for text in texts]
