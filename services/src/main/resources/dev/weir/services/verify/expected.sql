-- Every object that the catalog accounts for. One of the spool has no tier, and its granule's spool key for a key.
WITH fates AS (
    SELECT collection, version, granule_id,
           max(revision) FILTER (event = 'rolled_off') AS rolled_off_through,
           list(revision) FILTER (event = 'replaced') AS replaced
    FROM ledger
    WHERE event IN ('rolled_off', 'replaced')
    GROUP BY ALL
), removals AS (
    SELECT DISTINCT collection, version, granule_id, revision, blob, tier, object_key, true AS removed
    FROM ledger
    WHERE event = 'removal_ordered'
), losses AS (
    -- An object is lost while every order that it was stored under is. The order id is the one to take it back under.
    SELECT collection, version, granule_id, revision, blob, tier, object_key,
           'found' || count(DISTINCT order_id) || '-' || left(md5(object_key), 6) AS order_id,
           max(uri) AS uri, max(transform) AS transform, max(size_bytes) AS reduced_bytes, max(sha256) AS reduced_sha256
    FROM ledger
    SEMI JOIN (FROM ledger WHERE event = 'copy_lost' AND order_id <> 'spool') AS lost USING (tier, object_key)
    WHERE event IN ('stored', 'copy_lost')
    GROUP BY collection, version, granule_id, revision, blob, tier, object_key
    HAVING count(DISTINCT order_id) = count(DISTINCT order_id) FILTER (event = 'copy_lost')
), in_tiers AS (
    SELECT collection, version, granule_id, revision, site, blob, tier, order_id, object_key, uri, transform,
           size_bytes, sha256, false AS lost
    FROM copies
    UNION ALL
    SELECT collection, version, granule_id, revision, site, blob, tier, order_id, object_key, uri, transform,
           coalesce(reduced_bytes, size_bytes), coalesce(reduced_sha256, sha256), true
    FROM losses
    JOIN blobs USING (collection, version, granule_id, revision, blob)
), spooled AS (
    SELECT collection, version, granule_id, revision, site, spool_key, b.name AS blob, b.size_bytes, b.sha256
    FROM (SELECT *, unnest(blobs) AS b FROM current_granules)
), copied AS (
    SELECT DISTINCT collection, version, granule_id, revision, blob, true AS copied FROM in_tiers WHERE NOT lost
)
SELECT in_tiers.*,
       coalesce(removed OR revision <= rolled_off_through OR list_contains(replaced, revision), false) AS may_be_gone
FROM in_tiers
LEFT JOIN fates USING (collection, version, granule_id)
LEFT JOIN removals USING (collection, version, granule_id, revision, blob, tier, object_key)
UNION ALL
SELECT collection, version, granule_id, revision, site, blob, NULL, 'spool', spool_key, NULL, NULL,
       size_bytes, sha256, coalesce(lost, false), coalesce(copied, false)
FROM spooled
LEFT JOIN freed_blobs USING (collection, version, granule_id, revision, blob)
LEFT JOIN copied USING (collection, version, granule_id, revision, blob)
WHERE lost IS NOT false
