"""Lists that the feature tables join against: words, domains and clients."""
