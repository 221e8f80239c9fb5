"""The review loop: learning from verdicts, what to review next, and what changed since the last scoring."""
