-- The newest revision of each granule, unless that has rolled off. It is stored once all its primary blobs are, as
-- originals or reduced. Of the tiers that have them all, a lease's goes before its home, and that before any other.
WITH primaries AS (
  SELECT collection, version, granule_id, revision, blob, routed_tier FROM blobs WHERE kind = 'primary'
), kept AS (
  SELECT collection, version, granule_id, revision, blob, routed_tier, tier, stored_at, transform
  FROM primaries
  LEFT JOIN copies USING (collection, version, granule_id, revision, blob)
), each_blob AS (
  SELECT collection, version, granule_id, revision, blob, count(tier) > 0 AS in_a_tier,
         bool_or(freed IS TRUE) AND count(tier) = count(transform) AS original_gone
  FROM kept
  LEFT JOIN (SELECT collection, version, granule_id, revision, blob, true AS freed
             FROM freed_blobs) USING (collection, version, granule_id, revision, blob)
  GROUP BY ALL
), safety AS (
  SELECT collection, version, granule_id, revision, bool_and(in_a_tier) AS all_stored,
         bool_or(original_gone AND NOT in_a_tier) AS any_lost, bool_or(original_gone AND in_a_tier) AS any_reduced
  FROM each_blob
  GROUP BY ALL
), each_tier AS (
  SELECT collection, version, granule_id, revision, routed_tier, tier, count(DISTINCT blob) AS blobs_here,
         max(stored_at) AS stored_at
  FROM kept
  WHERE tier IS NOT NULL
  GROUP BY ALL
), placed AS (
  SELECT collection, version, granule_id, revision,
         arg_max(tier, (blobs_here, leased IS TRUE, tier = coalesce(home_tier, routed_tier), stored_at, tier)) AS tier
  FROM each_tier
  LEFT JOIN placements USING (collection, version, granule_id, revision)
  LEFT JOIN (SELECT DISTINCT collection, version, granule_id, revision, tier, leased FROM requests WHERE leased)
    USING (collection, version, granule_id, revision, tier)
  GROUP BY ALL
), newest AS (
  SELECT collection, version, granule_id, max(revision) AS revision FROM granules GROUP BY ALL
), shed AS (
  -- A refill puts a blob back into the spool.
  SELECT collection, version, granule_id, revision, true AS is_shed
  FROM ledger
  WHERE event IN ('spool_shed', 'refilled')
  GROUP BY collection, version, granule_id, revision
  HAVING arg_max(event, event_time) = 'spool_shed'
), held AS (
  SELECT DISTINCT collection, version, granule_id, true AS held FROM holds
)
SELECT g.* EXCLUDE (inputs, input_files, spool_key, input_id, content_id, replaces_from, blob_routes, detections_result_id)
           REPLACE (coalesce(g.flags, []) AS flags),
       CASE WHEN len(g.blobs) = 0 THEN 'referenced'
            WHEN any_lost THEN 'lost'
            WHEN all_stored IS NOT FALSE THEN 'stored'
            WHEN is_shed THEN 'in_input'
            ELSE 'spooled' END AS state,
       CASE WHEN state = 'stored' THEN placed.tier END AS tier,
       coalesce(held.held, false) AS held,
       coalesce(any_reduced, false) AS reduced,
       coalesce(placements.pinned, false) AS pinned,
       coalesce(withdrawals.withdrawn, false) AS withdrawn,
       detections_result_id
FROM current_granules AS g
SEMI JOIN newest USING (collection, version, granule_id, revision)
ANTI JOIN (FROM ledger WHERE event = 'rolled_off') AS gone USING (collection, version, granule_id, revision)
LEFT JOIN safety USING (collection, version, granule_id, revision)
LEFT JOIN shed USING (collection, version, granule_id, revision)
LEFT JOIN placed USING (collection, version, granule_id, revision)
LEFT JOIN placements USING (collection, version, granule_id, revision)
LEFT JOIN (SELECT DISTINCT collection, version, granule_id, revision, true AS withdrawn
           FROM ledger WHERE event = 'withdrawn') AS withdrawals USING (collection, version, granule_id, revision)
LEFT JOIN held USING (collection, version, granule_id)
