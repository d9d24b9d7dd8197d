-- One row for each operation. Each kind is a query of its own, and leaves empty the columns that it has no use for.
WITH steps AS (
  SELECT operation_id, collection, version, event, event_time, actor, reason,
         event IN ('rolloff_requested', 'rolloff_started', 'delete_requested') AS begins,
         list_position(['operation_succeeded', 'operation_failed', 'operation_cancelled'], event) AS end_rank
  FROM ledger
  WHERE operation_id IS NOT NULL AND granule_id IS NULL
), parts AS (
  SELECT operation_id, collection, version, bool_or(event = 'delete_requested') AS by_user,
         max(reason) FILTER (event = 'transform_planned') AS plan,
         arg_min(actor, event_time) FILTER (begins) AS actor,
         min(event_time) FILTER (begins) AS created_at,
         arg_min(reason, event_time) FILTER (begins) AS start_reason,
         -- As in the job, a repeat of this step starts the wait again.
         max(event_time) FILTER (event = 'rolloff_waiting') AS waiting_since,
         bool_or(event IN ('brake_engaged', 'match_doubtful')) AND NOT bool_or(event = 'approved') AS unapproved,
         arg_max(reason, (event = 'brake_engaged', event_time))
           FILTER (event IN ('brake_engaged', 'match_doubtful')) AS approval_reason,
         bool_or(event = 'deletion_ordered') AS ordered,
         arg_min({'event': event, 'time': event_time, 'reason': reason}, (end_rank, event_time))
           FILTER (end_rank IS NOT NULL) AS ending
  FROM steps
  GROUP BY operation_id, collection, version
  HAVING bool_or(begins)
), executions AS (
  -- A user's deletion has a part in each of its collections. It is as far as the slowest, and ends as the worst.
  SELECT operation_id,
         CASE WHEN bool_or(by_user) THEN 'delete' WHEN count(plan) > 0 THEN 'transform' ELSE 'rolloff' END AS kind,
         if(min(collection) = max(collection), min(collection), NULL) AS collection,
         if(count(*) = 1, min(version), NULL) AS version, count(*) > 1 AS spans,
         min(actor) AS actor, min(created_at) AS created_at, min(coalesce(plan, start_reason)) AS start_reason,
         if(count(waiting_since) = count(*), max(waiting_since), NULL) AS waiting_since,
         bool_or(unapproved AND NOT ordered AND ending IS NULL) AS unapproved,
         min(approval_reason) FILTER (unapproved AND NOT ordered AND ending IS NULL) AS approval_reason,
         bool_and(ordered OR ending IS NOT NULL) AS ordered,
         if(count(ending) = count(*), max(ending.time), NULL) AS ended_at,
         arg_max(ending, list_position(['operation_succeeded', 'operation_cancelled', 'operation_failed'], ending.event))
           AS worst
  FROM parts
  GROUP BY operation_id
), counts AS (
  SELECT operation_id, count(*) AS identified, count(*) FILTER (outcome = 'deleted') AS deleted,
         count(*) FILTER (outcome = 'spared') AS spared, count(*) FILTER (outcome = 'reduced') AS reduced
  FROM operation_granules
  GROUP BY ALL
), errors AS (
  SELECT gone.operation_id, arg_max(failed.reason, failed.event_time) AS error
  FROM (FROM ledger WHERE event = 'transfer_failed') AS failed
  ANTI JOIN (FROM ledger WHERE event = 'copy_deleted') AS done
    USING (collection, version, granule_id, revision, blob, tier, order_id)
  JOIN (FROM ledger WHERE event = 'rolled_off') AS gone USING (collection, version, granule_id)
  WHERE failed.revision <= gone.revision AND failed.event_time >= gone.event_time
  GROUP BY ALL
), redriven AS (
  SELECT operation_id, collection, version, uri, input, any_value(actor) FILTER (event = 'redrive_requested') AS actor,
         min(event_time) FILTER (event = 'redrive_requested') AS requested_at,
         min(event_time) FILTER (event = 'redrive_started') AS started_at
  FROM ledger
  WHERE event IN ('redrive_requested', 'redrive_started')
  GROUP BY ALL
), asked AS (
  SELECT operation_id, any_value(kind) AS kind, any_value(tier) AS tier, any_value(actor) AS actor
  FROM requests
  GROUP BY ALL
), progress AS (
  SELECT operation_id, if(min(collection) = max(collection), min(collection), NULL) AS one_collection,
         if(min((collection, version)) = max((collection, version)), min(version), NULL) AS one_version,
         min(identified_at) AS created_at, max(decided_at) AS last_decided_at, count(*) AS requested,
         count(*) FILTER (outcome = 'fulfilled') AS fulfilled, count(*) FILTER (outcome = 'failed') AS failed,
         count(*) FILTER (decided_at IS NULL) AS unfinished, count(*) FILTER (outcome = 'restoring') AS restoring,
         bool_or(outcome NOT IN ('waiting', 'cancelled')) AS answered,
         arg_max(granule_id || ': ' || reason, (error_at, granule_id)) FILTER (outcome = 'failed') AS failure,
         arg_max(reason, error_at) FILTER (outcome = 'running') AS error
  FROM operation_granules
  WHERE outcome NOT IN ('undecided', 'deleted', 'reduced', 'spared')
  GROUP BY operation_id
)
SELECT operation_id, kind, collection, version,
       if(ended_at IS NULL, if(ordered, 'running', 'waiting'), replace(worst.event, 'operation_', '')) AS status,
       actor, created_at, waiting_since, unapproved AS needs_approval, ended_at,
       coalesce(identified, 0) AS identified, coalesce(deleted, 0) AS deleted, coalesce(spared, 0) AS spared,
       CASE WHEN status = 'succeeded' AND spans THEN format('{:,} deleted', deleted)
            WHEN ended_at IS NOT NULL THEN worst.reason
            WHEN needs_approval THEN approval_reason
            ELSE coalesce(error, start_reason) END AS reason,
       if(kind = 'transform', coalesce(reduced, 0), NULL) AS reduced
FROM executions
LEFT JOIN counts USING (operation_id)
LEFT JOIN errors USING (operation_id)
UNION ALL BY NAME
SELECT operation_id, 'redrive' AS kind,
       if(min(collection) = max(collection), min(collection), NULL) AS collection,
       if(count(DISTINCT (collection, version)) = 1, min(version), NULL) AS version,
       CASE count(started_at) WHEN count(*) THEN 'succeeded' WHEN 0 THEN 'waiting' ELSE 'running' END AS status,
       any_value(actor) AS actor, min(requested_at) AS created_at, false AS needs_approval,
       if(count(started_at) = count(*), max(started_at), NULL) AS ended_at,
       format('{:,} of {:,} started', count(started_at), count(*)) AS reason
FROM redriven
GROUP BY operation_id
UNION ALL BY NAME
SELECT operation_id, kind, one_collection AS collection, one_version AS version,
       CASE WHEN unfinished > 0 THEN if(answered AND restoring < unfinished, 'running', 'waiting')
            WHEN failed > 0 THEN 'failed'
            WHEN fulfilled < requested THEN 'cancelled'
            ELSE 'succeeded' END AS status,
       actor, created_at, false AS needs_approval, if(unfinished = 0, last_decided_at, NULL) AS ended_at,
       CASE WHEN status = 'failed' THEN failure
            WHEN unfinished > 0 AND restoring = unfinished THEN 'it waits for a restore from an archive class'
            ELSE coalesce(error, format('{:,} of {:,} {}', fulfilled, requested, coalesce('in ' || tier, 'reprocessed'))) END AS reason,
       tier, requested, fulfilled, failed
FROM asked
JOIN progress USING (operation_id)
