# The workflow of a second home, on two of the job's tiers. Its granules have the same ids as the job's first ones.
site: "${FAULTS_SITE}"
s3:
  endpoint: "${FAULTS_S3}"
  region: us-east-1
  access_key_id: weir
  secret_access_key: "${FAULTS_PASSWORD}"
tiers:
  - {name: hot, uri: "${FAULTS_WORK}/disk/hot"}
  - {name: cold, uri: "s3://weir/cold"}
collections:
  - name: folder_scans
    source: {folder: ./input, settle: 1s}
    allowed_sources: ["${FAULTS_WORK}/input/provider"]
    granules:
      time_pattern: "*_{year}{month}{day}_{produced.year}{produced.month}{produced.day}_*"
    routes:
      - {when: "granule_id.endsWith('_0') || granule_id.endsWith('_1')", priority: 1, tier: hot}
      - {priority: 1, tier: cold}
    granule_invalidations:
      - {type: science_date, maximum_minutes_old: 43200}
    rolloff: {wait: 0s, max_shrink_percent: 100}
