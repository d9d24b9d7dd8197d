-- One row for each disk that was exported. A blob has arrived once its copy is stored, from this disk or otherwise.
SELECT uri AS disk_id, any_value(site) AS site, min(event_time) AS exported_at, any_value(actor) AS actor,
       count(*) AS blobs, sum(size_bytes)::BIGINT AS size_bytes, count(stored) AS arrived
FROM (SELECT DISTINCT collection, version, granule_id, revision, blob, tier, order_id, uri, site, event_time, actor
      FROM ledger WHERE event = 'shipped')
JOIN (SELECT collection, version, granule_id, revision, blob, size_bytes FROM blobs)
  USING (collection, version, granule_id, revision, blob)
LEFT JOIN (SELECT DISTINCT collection, version, granule_id, revision, blob, tier, order_id, true AS stored
           FROM ledger WHERE event = 'stored')
  USING (collection, version, granule_id, revision, blob, tier, order_id)
GROUP BY uri
