-- One row: the rows of a histogram with a bin or a count that cannot be.
select count(*) as bad_bins from histogram_cells
where tau < 1 or tau > $bins or n < 1
