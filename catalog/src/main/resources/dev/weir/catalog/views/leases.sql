-- One row for each populate. Each granule's time runs from its own arrival, and the lease lasts while any of them does.
WITH sizes AS (
  SELECT collection, version, granule_id, revision, sum(size_bytes) AS size_bytes
  FROM blobs
  SEMI JOIN (FROM requests WHERE kind = 'populate') AS asked USING (collection, version, granule_id, revision)
  WHERE kind = 'primary'
  GROUP BY ALL
)
SELECT operation_id AS lease_id, any_value(actor) AS actor, min(requested_at) AS created_at, count(*) AS granules,
       coalesce(sum(sizes.size_bytes), 0)::BIGINT AS size_bytes, min(requests.expires_at) AS expires_at,
       CASE WHEN bool_or(leased) THEN if(count(fulfilled_at) = 0, 'pending', 'active')
            WHEN count(released_at) > 0 THEN 'released'
            ELSE 'expired' END AS status
FROM requests
LEFT JOIN sizes USING (collection, version, granule_id, revision)
WHERE kind = 'populate'
GROUP BY operation_id
