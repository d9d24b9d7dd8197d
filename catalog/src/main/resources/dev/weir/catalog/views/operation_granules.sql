-- The granules that each execution has identified, and what it has made of them. Nothing undoes a roll-off.
-- A demotion that an execution has ordered reduces its granule.
-- Then those of each populate, move and reprocessing, and why the unfinished ones take their time.
WITH members AS (
  SELECT operation_id, collection, version, granule_id, revision,
         min(event_time) FILTER (event = 'identified') AS identified_at,
         min(event_time) FILTER (event = 'rolled_off') AS rolled_off_at,
         min(event_time) FILTER (event = 'demotion_ordered') AS reduced_at,
         min(event_time) FILTER (event = 'spared') AS spared_at,
         arg_max(rule, event_time) AS rule,
         arg_max(reason, list_position(['identified', 'spared', 'demotion_ordered', 'rolled_off'], event)) AS reason
  FROM ledger
  WHERE event IN ('identified', 'spared', 'rolled_off', 'demotion_ordered') AND operation_id IS NOT NULL
  GROUP BY ALL
), overtaken AS (
  -- What a user names may be taken by another operation, or replaced, before the job decides on it.
  SELECT open.operation_id, collection, version, granule_id, open.revision,
         min(event_time) FILTER (event = 'rolled_off') AS taken_at,
         min(event_time) FILTER (event = 'replaced') AS replaced_at,
         coalesce('operation ' || min(gone.operation_id) || ' deleted it', 'a newer revision came') AS instead
  FROM (FROM members WHERE rolled_off_at IS NULL AND reduced_at IS NULL AND spared_at IS NULL) AS open
  JOIN (FROM ledger WHERE event IN ('rolled_off', 'replaced')) AS gone USING (collection, version, granule_id)
  WHERE gone.revision = open.revision OR (gone.revision > open.revision AND event = 'rolled_off')
  GROUP BY ALL
), tries AS (
  SELECT collection, version, granule_id, revision, blob,
         max({'time': event_time, 'restores': event = 'restore_requested', 'succeeded': event = 'stored',
              'error': if(event = 'transfer_failed', reason, NULL)}) AS latest
  FROM ledger
  SEMI JOIN (FROM requests
             SEMI JOIN (FROM ledger WHERE event IN ('restore_requested', 'transfer_failed')) AS troubled
               USING (collection, version, granule_id, revision)
             WHERE stands AND fulfilled_at IS NULL) AS unfinished
    USING (collection, version, granule_id, revision)
  WHERE event IN ('restore_requested', 'stored', 'transfer_failed')
  GROUP BY ALL
), delays AS (
  SELECT collection, version, granule_id, revision, bool_or(latest.restores) AS restoring,
         arg_max(latest.error, latest.time) AS error, max(latest.time) FILTER (latest.error IS NOT NULL) AS error_at
  FROM tries
  GROUP BY ALL
)
SELECT operation_id, collection, version, granule_id, revision,
       CASE WHEN coalesce(rolled_off_at, taken_at) IS NOT NULL THEN 'deleted'
            WHEN reduced_at IS NOT NULL THEN 'reduced'
            WHEN coalesce(spared_at, replaced_at) IS NOT NULL THEN 'spared'
            ELSE 'undecided' END AS outcome,
       rule, coalesce(instead, reason) AS reason, identified_at,
       coalesce(rolled_off_at, reduced_at, spared_at, taken_at, replaced_at) AS decided_at
FROM members
LEFT JOIN overtaken USING (operation_id, collection, version, granule_id, revision)
UNION ALL BY NAME
SELECT operation_id, collection, version, granule_id, revision,
       CASE WHEN failed_at IS NOT NULL THEN 'failed'
            -- New results stand, even if a cancel has crossed them.
            WHEN cancelled_at IS NOT NULL AND (kind <> 'reprocess' OR fulfilled_at IS NULL) THEN 'cancelled'
            WHEN fulfilled_at IS NOT NULL THEN 'fulfilled'
            WHEN NOT stands THEN 'cancelled'
            WHEN started_at IS NULL AND (kind <> 'reprocess' OR restoring IS NULL) THEN 'waiting'
            WHEN restoring THEN 'restoring'
            ELSE 'running' END AS outcome,
       CASE outcome WHEN 'failed' THEN failure
                    WHEN 'restoring' THEN 'it waits for a restore from an archive class'
                    WHEN 'running' THEN error END AS reason,
       requested_at AS identified_at,
       coalesce(failed_at, cancelled_at, fulfilled_at, if(stands, NULL, released_at)) AS decided_at,
       CASE outcome WHEN 'failed' THEN failed_at WHEN 'running' THEN delays.error_at END AS error_at
FROM requests
LEFT JOIN delays USING (collection, version, granule_id, revision)
