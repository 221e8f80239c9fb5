-- One row per whole link.
select * from canonical_urls('links')
