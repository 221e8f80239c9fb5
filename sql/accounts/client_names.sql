-- One row per client.
select distinct client from account_clients
order by client
