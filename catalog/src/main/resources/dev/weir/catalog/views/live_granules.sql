-- The newest revision of each granule, unless that has rolled off. It is stored once all its primary blobs are, and
-- its tier is theirs.
WITH placed AS (
  SELECT collection, version, granule_id, revision, count(DISTINCT blob) AS blobs_stored,
         arg_max(tier, (stored_at, tier)) AS tier
  FROM copies
  WHERE kind = 'primary'
  GROUP BY ALL
), newest AS (
  SELECT collection, version, granule_id, max(revision) AS revision FROM granules GROUP BY ALL
), held AS (
  SELECT DISTINCT collection, version, granule_id, true AS held FROM holds
)
SELECT g.* EXCLUDE (inputs, spool_key, input_id, content_id, replaces_from),
       CASE WHEN len(g.blobs) = 0 THEN 'referenced'
            WHEN coalesce(placed.blobs_stored, 0) = len([b FOR b IN g.blobs IF b.kind = 'primary']) THEN 'stored'
            ELSE 'spooled' END AS state,
       CASE WHEN state = 'stored' THEN placed.tier END AS tier,
       coalesce(held.held, false) AS held
FROM granules AS g
SEMI JOIN newest USING (collection, version, granule_id, revision)
ANTI JOIN (FROM ledger WHERE event = 'rolled_off') AS gone USING (collection, version, granule_id, revision)
LEFT JOIN placed USING (collection, version, granule_id, revision)
LEFT JOIN held USING (collection, version, granule_id)
