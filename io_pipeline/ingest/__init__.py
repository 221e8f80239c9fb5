"""From dump files to the `posts` table, and the per-cell tables that follow from it."""
