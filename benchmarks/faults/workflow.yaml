# The fault harness's workflow. The audit reads the tiers and the rules from here too.
site: "${FAULTS_SITE}"
catalog:
  uri: "${FAULTS_POSTGRES}"
  jdbc.user: weir
  jdbc.password: "${FAULTS_PASSWORD}"
  warehouse: ./disk/warehouse
s3:
  endpoint: "${FAULTS_S3}"
  region: us-east-1
  access_key_id: weir
  secret_access_key: "${FAULTS_PASSWORD}"
tiers:
  - {name: hot, uri: ./disk/hot, tiering: {after: 2s, to: cold}}
  - {name: cold, uri: "s3://weir/cold"}
  - {name: brief, uri: "s3://weir/brief", tiering: {after: 2s, delete: true}}
collections:
  - name: folder_frames
    source: {folder: "${FAULTS_INPUT}/folder_frames", settle: 2s}
    camera: {chunk: 3s, timezone: UTC}
    filters:
      - {id: objects, uses: object_detector}
      - {id: flaky, python: "./flaky.py:list_and_count", options: {seed: "${FAULTS_SEED}"}, timeout: 1s}
      - {id: people, uses: human_detector, after: [objects]}
      - {id: thumbnail, uses: thumbnail, after: [objects]}
    routes:
      - {when: "camera == 'door'", priority: 1, tier: hot}
      - {priority: 2, tier: brief}
    rolloff: {state: "${FAULTS_ROLLOFF}", wait: 1s, max_shrink_percent: 100}
  - name: kafka_frames
    source:
      kafka: {bootstrap: "${FAULTS_KAFKA}", topic: kafka_frames}
    camera: {chunk: 3s, timezone: UTC}
    filters:
      - {id: objects, uses: object_detector}
      - {id: flaky, python: "./flaky.py:list_and_count", options: {seed: "${FAULTS_SEED}"}, timeout: 1s}
      - {id: people, uses: human_detector, after: [objects]}
      - {id: thumbnail, uses: thumbnail, after: [objects]}
    routes:
      - {when: "camera == 'door'", priority: 1, tier: hot}
      - {priority: 2, tier: brief}
    rolloff: {state: "${FAULTS_ROLLOFF}", wait: 1s, max_shrink_percent: 100}
  - name: folder_scans
    source: {folder: "${FAULTS_INPUT}/folder_scans", settle: 2s}
    allowed_sources: [./input/provider]
    granules:
      time_pattern: "*_{year}{month}{day}_{produced.year}{produced.month}{produced.day}_*"
    filters:
      - {id: flaky, python: "./flaky.py:list_files", options: {seed: "${FAULTS_SEED}"}, timeout: 1s}
    granule_invalidations:
      - {type: science_date, maximum_minutes_old: 43200}
    rolloff: {state: "${FAULTS_ROLLOFF}", wait: 1s, max_shrink_percent: 100}
  - name: kafka_scans
    source:
      kafka: {bootstrap: "${FAULTS_KAFKA}", topic: kafka_scans}
    allowed_sources: ["s3://weir/provider/"]
    granules:
      time_pattern: "*_{year}{month}{day}_{produced.year}{produced.month}{produced.day}_*"
    filters:
      - {id: flaky, python: "./flaky.py:list_files", options: {seed: "${FAULTS_SEED}"}, timeout: 1s}
    granule_invalidations:
      - {type: science_date, maximum_minutes_old: 43200}
    rolloff: {state: "${FAULTS_ROLLOFF}", wait: 1s, max_shrink_percent: 100}
