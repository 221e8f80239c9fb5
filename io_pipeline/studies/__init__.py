"""One study for each paper. A study takes arrays and frames and returns results; none imports another."""
