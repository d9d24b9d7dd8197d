-- The blobs that wait in the spool for their first tier.
SELECT *
FROM blobs
ANTI JOIN copies USING (collection, version, granule_id, revision, blob)
ANTI JOIN freed_blobs USING (collection, version, granule_id, revision, blob)
