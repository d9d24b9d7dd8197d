-- The home of each revision that was moved, demoted or routed anew; any other is at home in the tier of its route.
-- The later of the two counts, and a move always does until it is released.
WITH moved AS (
  SELECT collection, version, granule_id, revision,
         max({'time': requested_at, 'id': operation_id, 'tier': tier, 'pinned': released_at IS NULL}) AS latest_move
  FROM requests
  WHERE kind = 'move' AND stands
  GROUP BY ALL
), demoted AS (
  SELECT collection, version, granule_id, revision,
         max({'time': event_time, 'tier': tier, 'transform': coalesce(transform, ''),
              'rank': coalesce(list_position(['route', 'capacity'], rule), 0)}) AS demotion
  FROM ledger
  WHERE event = 'demotion_ordered'
  GROUP BY ALL
)
SELECT collection, version, granule_id, revision,
       coalesce(latest_move.pinned, false) AS pinned,
       CASE WHEN pinned OR demotion IS NULL OR demotion.time <= latest_move.time THEN 'move'
            ELSE ['tiering', 'route', 'capacity'][demotion.rank + 1] END AS placed_by,
       if(placed_by = 'move', latest_move.tier, demotion.tier) AS home_tier,
       greatest(latest_move.time, demotion.time) AS placed_at,
       latest_move.id AS move_id
FROM moved
FULL JOIN demoted USING (collection, version, granule_id, revision)
