-- One row per JSON record, with the fields that $shape names. `fields` is null where it is not a JSON object.
select
    line,
    coalesce(
        try(from_json(record, $shape)),
        -- Text cut inside an emoji leaves half a surrogate pair, which the parser refuses. Whole pairs and
        -- escaped backslashes are matched first, so that only lone halves get the mark that is then replaced.
        try(from_json(
            replace(
                regexp_replace(
                    regexp_replace(
                        record,
                        '(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w',
                        '\1' || chr(1),
                        'g'
                    ),
                    '(\\\\|\\u[dD][c-fC-F]\w\w)\x01',
                    '\1',
                    'g'
                ),
                chr(1),
                '\ufffd'
            ).replace (chr(0), '\u0000'),
            $shape
        ))
    ) as fields
from json_records
