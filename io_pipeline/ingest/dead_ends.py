"""Pages that a shortener gives in place of a link's own: warnings, parking pages and its page for unknown links."""

import re
from collections import Counter
from urllib.parse import parse_qsl, urljoin, urlsplit

# No shortener has a link with this code.
_UNKNOWN_CODE = "/no-such-link-7q0zx4"
# So many links with one destination may be a campaign, or a page for dead links.
_MANY_LINKS = 3
_WARNING = re.compile(r"(?i)/[\w-]*(warning|blocked|interstitial)(\.\w+)?/?$")
_STAND_IN = re.compile(
    r"(?i)^(ww\d+\.|park(ed|ing)\.)|^(sedo|sedoparking|hugedomains|afternic|dan|parkingcrew|bodis)\.(com|net)\b"
    r"|^[^/?]+(/\w+)?/(lander|parked|parking|expired|suspended(page)?|404|not-?found|blocked|(unsafe_link_)?warning)(\.\w+)?(\?|$)"
)


def behind_warning(url: str) -> str:
    """The link that a warning page names in its address. Any other address stays."""
    parts = urlsplit(url)
    named = [value for _, value in parse_qsl(parts.query) if value.startswith(("http://", "https://"))]
    return named[0] if len(named) == 1 and _WARNING.search(parts.path) else url


def _site(url: str) -> str:
    return url.partition("/")[0]


def _page(url: str) -> str:
    """A parking page may name the link in its query."""
    return url.partition("?")[0]


def probes(asked: dict[str, str], answers: dict[str, str]) -> dict[str, str]:
    """A link that cannot exist, for each shortener that has just sent many links to one page.

    Both arguments are by canonical short URL. `asked` has the links as written, and `answers` canonical targets.
    """
    counts = Counter((_site(url), _page(target)) for url, target in answers.items())
    return {
        _site(url) + _UNKNOWN_CODE: urljoin(link if "://" in link else f"https://{link}", _UNKNOWN_CODE)
        for url, link in asked.items()
        if url in answers and counts[_site(url), _page(answers[url])] >= _MANY_LINKS
    }


def without_dead_ends(answers: dict[str, str]) -> dict[str, str]:
    """To believe one would make strangers share a link. Many links to a bare home page are taken for lapsed ones."""
    for_unknown_links = {_page(target) for url, target in answers.items() if url.endswith(_UNKNOWN_CODE)}
    counts = Counter(answers.values())

    def is_dead_end(target: str) -> bool:
        is_crowded_home_page = target == _site(_page(target)) and counts[target] >= _MANY_LINKS
        return is_crowded_home_page or _page(target) in for_unknown_links or bool(_STAND_IN.search(target))

    return {url: target for url, target in answers.items() if not is_dead_end(target)}
