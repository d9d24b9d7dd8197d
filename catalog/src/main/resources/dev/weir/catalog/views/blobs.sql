-- One row for each blob of each granule.
SELECT collection, version, granule_id, revision, site,
       b.name AS blob, b.kind, b.size_bytes, b.sha256,
       priority, routed_tier, if(list_contains(flags, 'due_on_arrival'), received_at, coalesce(begin_time, received_at)) AS age
FROM (SELECT *, unnest(blobs) AS b FROM granules)
