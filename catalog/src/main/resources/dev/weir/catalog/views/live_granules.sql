-- The newest revision of each granule. It is stored once all its primary blobs are, and its tier is theirs.
WITH placed AS (
    SELECT collection, version, granule_id, revision,
           count(DISTINCT blob) AS blobs_stored,
           arg_max(tier, (stored_at, tier)) AS tier
    FROM copies
    WHERE kind = 'primary'
    GROUP BY ALL
), newest AS (
    SELECT collection, version, granule_id, max(revision) AS revision FROM granules GROUP BY ALL
)
SELECT g.* EXCLUDE (inputs, spool_key),
       CASE WHEN coalesce(placed.blobs_stored, 0) = len([b FOR b IN g.blobs IF b.kind = 'primary'])
            THEN 'stored' ELSE 'spooled' END AS state,
       CASE WHEN state = 'stored' THEN placed.tier END AS tier
FROM granules AS g
SEMI JOIN newest USING (collection, version, granule_id, revision)
LEFT JOIN placed USING (collection, version, granule_id, revision)
