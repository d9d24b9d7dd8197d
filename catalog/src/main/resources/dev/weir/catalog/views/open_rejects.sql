-- The rejects that still stand: not tried again since, and not followed by a good file at the same place.
-- A frame that vanished is made good only by itself, not by the next frame under its name.
SELECT *
FROM rejects AS r
WHERE NOT EXISTS (
        FROM rejects AS later
        WHERE (later.collection, later.version, later.source) = (r.collection, r.version, r.source)
          AND later.attempt > r.attempt
          AND later.rejected_at >= r.rejected_at)
  AND NOT EXISTS (
        FROM frames AS f
        WHERE f.collection = r.collection AND f.version = r.version AND f.source = r.source
          AND CASE WHEN r.code = 'input_vanished' THEN f.frame_time = coalesce(r.input_time, f.frame_time)
                   ELSE f.received_at >= r.rejected_at END)
  -- An event that is sent again has another offset, so its frame is known by its camera and time.
  AND NOT EXISTS (
        FROM frames AS f
        WHERE r.code = 'input_vanished' AND starts_with(r.source, 'kafka://')
          AND f.collection = r.collection AND f.version = r.version
          AND f.camera = r.camera AND f.frame_time = r.input_time)
