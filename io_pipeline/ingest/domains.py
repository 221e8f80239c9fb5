"""From a link's host to its registered domain, with no use of the network."""

import ipaddress
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any

# Shorteners that anyone can use, so that the host says nothing about where a link leads. A publisher's own
# (nyti.ms) does say, and stays a domain.
SHORTENERS = frozenset(
    """
    t.co bit.ly bitly.com j.mp ow.ly ht.ly owl.li goo.gl tinyurl.com tiny.cc is.gd v.gd buff.ly dlvr.it ift.tt
    fb.me lnkd.in trib.al wp.me dld.bz twib.in po.st shar.es su.pr tr.im cli.gs cutt.ly cutt.us rb.gy t.ly
    rebrand.ly shorturl.at bit.do adf.ly sh.st ouo.io vk.cc clck.ru u.to t.cn url.cn dwz.cn ln.is linkis.com
    flip.it sco.lt hubs.ly hubs.la zpr.io crwd.fr spr.ly snip.ly soo.gd s.id x.co mcaf.ee disq.us qr.ae
    smarturl.it lnk.to eepurl.com conta.cc okt.to socsi.in dlsh.it twurl.nl ping.fm feedproxy.google.com
    """.split()  # noqa: SIM905
)


@cache
def _extractor() -> Any:
    import tldextract

    return tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)


def is_shortener(host: str, others: Collection[str]) -> bool:
    return host in SHORTENERS or host in others


@lru_cache(maxsize=2**18)
def registered_domain(host: str) -> str:
    """bbc.co.uk for news.bbc.co.uk. An address is its own domain."""
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        parts = _extractor()(host)
        if parts.suffix:
            return str(parts.top_domain_under_public_suffix or host)
        # The public suffix list's rule for a suffix that it lacks: the last label is the suffix.
        return ".".join(host.split(".")[-2:])
    return host
