-- One row per written post whose text has a key. Copies, and texts from one template, have the same.
select post, text_key as item
from text_keys
