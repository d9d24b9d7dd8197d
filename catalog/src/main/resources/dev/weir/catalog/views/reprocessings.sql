-- One row for each time that a revision was reprocessed. The newest says how the revision stands now.
SELECT collection, version, granule_id, revision, site, operation_id, event_time AS made_at, written_at, reason,
       reprocessing.*,
       rank() OVER (PARTITION BY collection, version, granule_id, revision
                    ORDER BY event_time DESC, reprocessing.result_id DESC) = 1 AS newest
FROM ledger
WHERE event = 'reprocessed'
-- An event may repeat.
QUALIFY row_number() OVER (PARTITION BY collection, version, granule_id, revision, reprocessing.result_id ORDER BY written_at) = 1
