-- One row per month with a bin or a count that cannot be.
select distinct month from histogram_cells
where tau < 1 or tau > $bins or n < 1
