-- One row per host that the links lead to.
select distinct host from resolved_links
where host is not null
