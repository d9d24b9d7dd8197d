-- The blobs that are no longer in the spool. A refill puts one back, and its order id says how often it had left by then.
-- All losses from the spool have one order id, so only their times tell them apart.
WITH exits AS (
  SELECT collection, version, granule_id, revision, blob, tier, order_id, event_time FROM ledger WHERE event = 'spool_freed'
), refills AS (
  SELECT collection, version, granule_id, revision, blob, max(try_cast(replace(order_id, 'refill-', '') AS INTEGER)) AS made_good
  FROM ledger
  WHERE event = 'refilled'
  GROUP BY ALL
), back AS (
  SELECT collection, version, granule_id, revision, blob
  FROM exits
  JOIN refills USING (collection, version, granule_id, revision, blob)
  GROUP BY ALL
  HAVING count(DISTINCT (tier, order_id, if(order_id = 'spool', event_time, NULL))) <= max(made_good)
)
SELECT collection, version, granule_id, revision, blob, arg_max(order_id, event_time) = 'spool' AS lost
FROM exits
ANTI JOIN back USING (collection, version, granule_id, revision, blob)
GROUP BY ALL
