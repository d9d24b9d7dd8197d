-- The rows of granules, with what reprocessing has changed or added since.
WITH later AS (
  SELECT collection, version, granule_id, revision, flatten(list(blobs ORDER BY made_at)) AS later_blobs,
         any_value(struct_pack(counts, human_percent, frames_inferred, frames_reused, priority, routed_tier, route,
                               blob_routes, detections_result_id)) FILTER (newest) AS latest
  FROM reprocessings
  GROUP BY ALL
)
SELECT g.* EXCLUDE (filter_results) REPLACE (
         if(latest IS NULL, g.counts, latest.counts) AS counts,
         if(latest IS NULL, g.human_percent, latest.human_percent) AS human_percent,
         if(latest IS NULL OR camera IS NULL, g.frames_inferred, latest.frames_inferred) AS frames_inferred,
         if(latest IS NULL OR camera IS NULL, g.frames_reused, latest.frames_reused) AS frames_reused,
         coalesce(latest.priority, g.priority) AS priority,
         coalesce(latest.routed_tier, g.routed_tier) AS routed_tier,
         coalesce(latest.route, g.route) AS route,
         coalesce(latest.blob_routes, g.blob_routes) AS blob_routes,
         if(latest IS NULL, g.blobs, g.blobs || later_blobs) AS blobs,
         (g.size_bytes + coalesce(list_sum([b.size_bytes FOR b IN later_blobs]), 0))::BIGINT AS size_bytes),
       latest.detections_result_id AS detections_result_id
FROM granules AS g
LEFT JOIN later USING (collection, version, granule_id, revision)
