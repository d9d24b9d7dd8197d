-- The holds that stand. A hold covers all revisions of its granule.
SELECT collection, version, granule_id, operation_id AS hold_id, min(event_time) AS held_at,
       arg_min(actor, event_time) AS actor, arg_min(reason, event_time) AS reason
FROM ledger
WHERE event IN ('held', 'unheld')
GROUP BY ALL
HAVING bool_and(event = 'held')
