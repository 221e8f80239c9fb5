"""The home folder and what it stores: the campaign registry, Parquet cells and the SQL over them."""
