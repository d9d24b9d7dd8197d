-- Every copy that exists now in a tier. An event may repeat; the first report of a copy counts.
WITH made AS (
    SELECT collection, version, granule_id, revision, blob, tier, order_id,
           arg_min({'uri': uri, 'object_key': object_key, 'transform': transform, 'size_bytes': size_bytes,
                    'sha256': sha256}, event_time) AS report,
           min(event_time) AS stored_at
    FROM ledger
    WHERE event IN ('stored', 'copy_lost', 'copy_deleted')
    GROUP BY ALL
    HAVING bool_and(event = 'stored')
), moves AS (
    SELECT site, rule AS tier, arg_max(uri, event_time) AS moved_to, max(event_time) AS moved_at
    FROM ledger
    WHERE event = 'tier_moved'
    GROUP BY ALL
), lent AS (
    SELECT collection, version, granule_id, revision, tier, max(expires_at) AS last_end
    FROM requests
    GROUP BY ALL
)
SELECT b.collection, b.version, b.granule_id, b.revision, b.site, b.blob,
       if(report.sha256 IS NULL, b.kind, 'derived') AS kind, made.tier,
       if(moved_at >= made.stored_at, moved_to || report.object_key, report.uri) AS uri,
       coalesce(report.size_bytes, b.size_bytes) AS size_bytes, coalesce(report.sha256, b.sha256) AS sha256,
       made.stored_at,
       -- A lease that had ended when the granule's home changed never kept this copy.
       CASE WHEN own_route AND made.tier <> routed_tier THEN last_end
            WHEN b.kind = 'primary' AND made.tier <> coalesce(home_tier, routed_tier)
             AND coalesce(last_end >= placed_at, true) THEN last_end END AS lease_expires_at,
       report.transform AS transform, made.order_id, report.object_key AS object_key
FROM made
JOIN blobs AS b USING (collection, version, granule_id, revision, blob)
LEFT JOIN placements USING (collection, version, granule_id, revision)
LEFT JOIN lent USING (collection, version, granule_id, revision, tier)
LEFT JOIN moves ON moves.site = b.site AND moves.tier = made.tier
