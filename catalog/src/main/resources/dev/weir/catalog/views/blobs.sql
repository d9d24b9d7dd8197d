-- One row for each blob of each granule. A derived blob with a route of its own has that route's priority and tier.
WITH listed AS (
  SELECT *, CASE WHEN len(blob_routes) > 0 AND b.kind = 'derived'
                 THEN [r FOR r IN blob_routes IF r.name = regexp_replace(b.name, '^rerun-[^/]*/', '')][1] END AS own
  FROM (SELECT *, unnest(blobs) AS b FROM current_granules)
)
SELECT collection, version, granule_id, revision, site,
       b.name AS blob, b.kind, b.size_bytes, b.sha256,
       coalesce(own.priority, priority) AS priority, coalesce(own.tier, routed_tier) AS routed_tier,
       if(list_contains(flags, 'due_on_arrival'), received_at, coalesce(begin_time, received_at)) AS age,
       own IS NOT NULL AS own_route
FROM listed
