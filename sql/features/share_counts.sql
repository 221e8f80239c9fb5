-- One row: what `status` says of a cell of URL shares.
select count(*) filter (is_shortened) as unexpanded from url_shares
