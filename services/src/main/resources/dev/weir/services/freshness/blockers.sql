-- Of each series, the open reject that most surely holds back its axis end. A collision has the scan time of the axis
-- end itself. A granule that is cataloged in another revision holds back nothing, nor does a frame within a chunk.
WITH standing AS (
  SELECT * REPLACE (unnest(if(camera IS NULL, [NULL], [NULL, camera])) AS camera), camera IS NOT NULL AS of_camera,
         CASE WHEN epoch(input_time) <= epoch(rejected_at) + 86400 THEN input_time END AS scan_time
  FROM (FROM open_rejects WHERE code <> 'filter_failed') AS open_rejects
  ANTI JOIN ways USING (collection, version, granule_id)
  WHERE rejected_at <= $until AND $chosen
), ends AS (
  SELECT collection, version, camera, max(scan_time) AS axis_end,
         max(produced_at) FILTER (scan_time IS NOT NULL) AS last_frame,
         coalesce(arg_max(received_at, scan_time), max(received_at)) AS last_good
  FROM ways
  GROUP BY ALL
), blocking AS (
  SELECT r.*
  FROM standing AS r
  LEFT JOIN ends AS e ON e.collection = r.collection AND e.version = r.version AND e.camera IS NOT DISTINCT FROM r.camera
  WHERE coalesce(if(of_camera, scan_time > last_frame, scan_time >= axis_end), rejected_at >= last_good, true)
)
SELECT $series, granule_id, source, code, message, scan_time, count(*) OVER place AS rejects
FROM blocking
WINDOW place AS (PARTITION BY collection, version, camera)
QUALIFY row_number() OVER (place ORDER BY scan_time DESC NULLS LAST, granule_id IS NULL, rejected_at DESC, source) = 1
