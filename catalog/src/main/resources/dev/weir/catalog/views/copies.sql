-- Every copy that exists now in a tier. An event may repeat; the first report of a copy counts.
WITH made AS (
    SELECT collection, version, granule_id, revision, blob, tier, order_id,
           arg_min(uri, event_time) FILTER (event = 'stored') AS uri,
           min(event_time) FILTER (event = 'stored') AS stored_at
    FROM ledger
    WHERE event IN ('stored', 'copy_lost', 'copy_deleted')
    GROUP BY ALL
    HAVING bool_and(event = 'stored')
)
SELECT b.collection, b.version, b.granule_id, b.revision, b.site, b.blob, b.kind,
       made.tier, made.uri, b.size_bytes, b.sha256, made.stored_at,
       CAST(NULL AS TIMESTAMPTZ) AS lease_expires_at
FROM made
JOIN blobs AS b USING (collection, version, granule_id, revision, blob)
