-- Each revision's part in a populate or a move. One that failed, was cancelled or lost its lease no longer stands.
WITH parts AS (
  SELECT operation_id, collection, version, granule_id, revision,
         if(bool_or(event = 'populate_requested'), 'populate', 'move') AS kind,
         max(tier) AS tier, max(lease_millis) AS lease_millis,
         arg_min(actor, event_time) FILTER (event IN ('populate_requested', 'move_requested')) AS actor,
         min(event_time) FILTER (event IN ('populate_requested', 'move_requested')) AS requested_at,
         min(event_time) FILTER (event = 'request_started') AS started_at,
         min(event_time) FILTER (event = 'request_fulfilled') AS fulfilled_at,
         min(event_time) FILTER (event = 'request_failed') AS failed_at,
         arg_min(reason, event_time) FILTER (event = 'request_failed') AS failure,
         min(event_time) FILTER (event = 'request_cancelled') AS cancelled_at,
         min(event_time) FILTER (event IN ('lease_released', 'move_released')) AS released_at,
         NOT bool_or(event IN ('request_failed', 'request_cancelled', 'lease_released')) AS stands
  FROM ledger
  WHERE event IN ('populate_requested', 'lease_extended', 'lease_released', 'move_requested', 'move_released',
                  'request_started', 'request_fulfilled', 'request_failed', 'request_cancelled')
  GROUP BY ALL
)
SELECT *,
       CASE WHEN kind = 'populate' AND fulfilled_at IS NOT NULL
            THEN least(fulfilled_at + to_milliseconds(coalesce(lease_millis, 0)), failed_at, cancelled_at, released_at)
       END AS expires_at,
       kind = 'populate' AND stands AND coalesce(expires_at > now(), true) AS leased
FROM parts
WHERE requested_at IS NOT NULL
