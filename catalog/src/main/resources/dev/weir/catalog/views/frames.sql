-- One row for each frame of each camera chunk.
SELECT collection, version, granule_id, revision, site, camera,
       f.name AS frame, f.time AS frame_time, f.time_source, f.source, f.id AS input_id, received_at
FROM (SELECT *, unnest(inputs) AS f FROM granules WHERE camera IS NOT NULL)
