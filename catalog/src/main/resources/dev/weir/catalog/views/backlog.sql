-- The blobs that wait in the spool for their first tier.
SELECT *
FROM blobs
ANTI JOIN copies USING (collection, version, granule_id, revision, blob)
ANTI JOIN (FROM ledger WHERE event = 'spool_freed') AS freed USING (collection, version, granule_id, revision, blob)
