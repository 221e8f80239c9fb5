-- One row per record that is not a whole JSON object. `mended` is null unless it can be made one.
with broken as materialized (
    select * from json_records
    where not is_json_object(record)
),

-- Text cut inside an emoji leaves half a surrogate pair, which the parser refuses. Whole pairs and
-- escaped backslashes are matched first, so that only lone halves get the mark that is then replaced.
marked as (
    select
        *,
        regexp_replace(
            regexp_replace(
                record, '(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w', '\1' || chr(1), 'g'
            ),
            '(\\\\|\\u[dD][c-fC-F]\w\w)\x01',
            '\1',
            'g'
        ) as with_marks,
        replace(replace(with_marks, chr(1), '\ufffd'), chr(0), '\u0000') as replaced
    from broken
)

select
    place,
    line,
    record,
    case when is_json_object(replaced) then replaced end as mended
from marked
