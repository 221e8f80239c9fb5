-- One row per account of a collection. A cell that an earlier version wrote lacks the later columns.
select * from memory.main.account_scores
union all by name
select * from score_cells
