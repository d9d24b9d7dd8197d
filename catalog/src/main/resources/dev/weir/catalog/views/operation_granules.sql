-- The granules that each execution has identified, and what it has made of them. Nothing undoes a roll-off.
WITH members AS (
  SELECT operation_id, collection, version, granule_id, revision,
         min(event_time) FILTER (event = 'identified') AS identified_at,
         min(event_time) FILTER (event = 'rolled_off') AS rolled_off_at,
         min(event_time) FILTER (event = 'spared') AS spared_at,
         arg_max(rule, event_time) AS rule,
         arg_max(reason, list_position(['identified', 'spared', 'rolled_off'], event)) AS reason
  FROM ledger
  WHERE event IN ('identified', 'spared', 'rolled_off')
  GROUP BY ALL
)
SELECT operation_id, collection, version, granule_id, revision,
       CASE WHEN rolled_off_at IS NOT NULL THEN 'deleted'
            WHEN spared_at IS NOT NULL THEN 'spared'
            ELSE 'undecided' END AS outcome,
       rule, reason, identified_at, coalesce(rolled_off_at, spared_at) AS decided_at
FROM members
