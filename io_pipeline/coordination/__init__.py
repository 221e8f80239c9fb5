"""Who shares the same things at nearly the same time: the co-share engine and the graph it gives."""
