-- Each revision's part in a populate, a move or a reprocessing. One that failed, was cancelled or lost its lease no longer stands.
WITH parts AS (
  SELECT operation_id, collection, version, granule_id, revision,
         replace(min(event) FILTER (ends_with(event, '_requested')), '_requested', '') AS kind,
         max(tier) AS tier, max(lease_millis) AS lease_millis,
         arg_min(actor, event_time) FILTER (ends_with(event, '_requested')) AS actor,
         min(event_time) FILTER (ends_with(event, '_requested')) AS requested_at,
         min(event_time) FILTER (event = 'request_started') AS started_at,
         min(event_time) FILTER (event IN ('request_fulfilled', 'reprocessed') AND NOT fails) AS fulfilled_at,
         min(event_time) FILTER (fails) AS failed_at,
         arg_min(reason, event_time) FILTER (fails) AS failure,
         min(event_time) FILTER (event = 'request_cancelled') AS cancelled_at,
         min(event_time) FILTER (event IN ('lease_released', 'move_released')) AS released_at,
         NOT bool_or(fails OR event IN ('request_cancelled', 'lease_released')) AS stands,
         max(rule) FILTER (event = 'reprocess_requested') AS terms
  -- A reprocessing has the rule 'failed' if one of its filters has no result.
  FROM (SELECT *, event = 'request_failed' OR (event = 'reprocessed' AND rule IS NOT NULL) AS fails FROM ledger)
  WHERE event IN ('populate_requested', 'lease_extended', 'lease_released', 'move_requested', 'move_released',
                  'request_started', 'request_fulfilled', 'request_failed', 'request_cancelled',
                  'reprocess_requested', 'reprocessed')
  GROUP BY ALL
)
SELECT *,
       CASE WHEN kind = 'populate' AND fulfilled_at IS NOT NULL
            THEN least(fulfilled_at + to_milliseconds(coalesce(lease_millis, 0)), failed_at, cancelled_at, released_at)
       END AS expires_at,
       kind = 'populate' AND stands AND coalesce(expires_at > now(), true) AS leased
FROM parts
WHERE requested_at IS NOT NULL
