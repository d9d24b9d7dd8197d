-- The notices that are accepted, and are neither cataloged nor rejected yet: mostly, their files are being fetched.
WITH notices AS (
  SELECT collection, version, granule_id, event, uri AS source, attempt, event_time,
         json_extract_string(notice, '$.delivery.input_id') AS input_id
  FROM ledger
  WHERE event IN ('notified', 'notice_absorbed')
)
SELECT collection, version, granule_id, source, attempt, min(event_time) AS notified_at
FROM notices AS n
ANTI JOIN granules USING (collection, version, granule_id, input_id)
ANTI JOIN (FROM notices WHERE event = 'notice_absorbed') AS absorbed USING (collection, version, granule_id, input_id)
WHERE NOT EXISTS (
  FROM rejects AS r
  WHERE r.input_id = n.input_id AND r.source = n.source AND r.attempt >= n.attempt)
GROUP BY ALL
