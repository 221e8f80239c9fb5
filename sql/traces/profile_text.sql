-- One row per account whose description has a key. Copies, and texts from one template, have the same.
select node, text_key as item
from description_keys
