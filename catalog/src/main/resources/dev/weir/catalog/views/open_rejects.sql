-- The rejects that still stand: not tried again since, and not followed by a good file at the same place.
-- A frame that vanished is made good only by itself, not by the next frame under its name.
SELECT *
FROM rejects AS r
WHERE NOT EXISTS (
        FROM rejects AS later
        WHERE (later.collection, later.version, later.source) = (r.collection, r.version, r.source)
          AND r.input IS NULL AND later.attempt > r.attempt
          AND later.rejected_at >= r.rejected_at)
  AND NOT EXISTS (
        FROM frames AS f
        WHERE f.collection = r.collection AND f.version = r.version AND f.source = r.source
          AND CASE WHEN r.code = 'input_vanished' THEN f.frame_time = coalesce(r.input_time, f.frame_time)
                   -- The later pieces of a video say nothing of the one that was refused.
                   WHEN r.code = 'corrupt_video' THEN f.received_at >= r.rejected_at AND f.frame_time <= r.input_time
                   ELSE f.received_at >= r.rejected_at END)
  -- An event that is sent again has another offset, so its frame is known by its camera and time.
  AND NOT EXISTS (
        FROM frames AS f
        WHERE r.code = 'input_vanished' AND starts_with(r.source, 'kafka://')
          AND f.collection = r.collection AND f.version = r.version
          AND f.camera = r.camera AND f.frame_time = r.input_time)
  -- A notice is made good by itself, by a later one for its granule or, if it named none, by a later one from its place.
  -- A rejected revision is
  -- not made good by the revision that it lost to, which came earlier.
  AND NOT EXISTS (
    FROM granules AS g
    WHERE g.collection = r.collection AND g.version = r.version AND g.granule_id = r.granule_id
      AND (g.input_id = r.input_id OR g.received_at >= r.rejected_at))
  AND NOT EXISTS (
    FROM granules AS g
    WHERE g.source = r.source AND g.granule_id = coalesce(r.granule_id, g.granule_id) AND g.received_at >= r.rejected_at)
  AND NOT EXISTS (
    FROM ledger AS l
    WHERE l.event = 'notice_absorbed' AND l.uri = r.source AND l.event_time > r.rejected_at
      AND l.granule_id = coalesce(r.granule_id, l.granule_id))
  -- A message that is refused again, from another place or under another collection, counts once. So does a moved file.
  AND NOT EXISTS (
    FROM rejects AS again
    WHERE again.input_id = r.input_id
      AND (r.input IS NOT NULL OR (again.collection, again.version, again.attempt) = (r.collection, r.version, r.attempt))
      AND (again.rejected_at, again.source) > (r.rejected_at, r.source))
  -- The id of an unreadable message includes its path, so after a move it is known by its file's name and its whole text.
  AND NOT EXISTS (
    FROM rejects AS again
    WHERE again.collection = r.collection AND again.version = r.version AND again.input = r.input
      AND r.granule_id IS NULL AND r.input <> '' AND NOT starts_with(r.input, '{"weir_refused"')
      AND starts_with(r.source, '/') AND parse_filename(again.source) = parse_filename(r.source)
      AND again.source <> r.source AND again.rejected_at > r.rejected_at)
  AND NOT EXISTS (
    FROM rejects AS again
    WHERE r.input IS NOT NULL AND again.input IS NOT NULL AND again.source = r.source
      AND coalesce(r.granule_id, again.granule_id, '') = coalesce(again.granule_id, '')
      AND again.attempt > r.attempt AND again.rejected_at >= r.rejected_at)
  -- A filter's failure is made good by a later result of that filter, and ends with its granule.
  AND NOT EXISTS (
    FROM ledger AS l
    WHERE r.code = 'filter_failed' AND l.event IN ('reprocessed', 'rolled_off')
      AND (l.collection, l.version, l.granule_id) = (r.collection, r.version, r.granule_id)
      AND l.written_at >= r.written_at
      AND (l.event = 'rolled_off' OR list_contains(
             [f.filter_id FOR f IN l.reprocessing.filter_results IF f.status IN ('ok', 'skipped')],
             split_part(r.source, '/', 3))))
