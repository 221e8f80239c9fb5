-- One row per JSON record, with the fields that the shape names.
with renamed as (
    select
        line,
        getvariable('renamed_keys')::varchar[] as rule,
        if(contains(record, rule[1]), regexp_replace(record, rule[2], rule[3], 'g'), record) as record
    from json_records
)

select
    line,
    unnest(from_json(record, getvariable('shape')))
from renamed
