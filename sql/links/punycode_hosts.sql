-- One row per host that spells other scripts in ASCII.
select distinct written_host from link_origins
where contains(written_host, 'xn--')
