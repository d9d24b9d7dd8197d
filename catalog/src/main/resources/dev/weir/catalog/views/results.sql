-- One row for each run of a filter on a revision. The newest is its last run that gave a result, or else its last.
WITH runs AS (
  SELECT collection, version, granule_id, revision, site, NULL::VARCHAR AS result_id, NULL::VARCHAR AS operation_id,
         processed_at AS made_at, unnest(filter_results) AS r
  FROM granules
  UNION ALL
  SELECT collection, version, granule_id, revision, site, result_id, operation_id, made_at, unnest(filter_results)
  FROM reprocessings
)
SELECT * EXCLUDE (r), r.*,
       row_number() OVER (PARTITION BY collection, version, granule_id, revision, r.filter_id
                          ORDER BY r.status IN ('ok', 'skipped') DESC, made_at DESC, result_id DESC NULLS LAST) = 1 AS newest
FROM runs
