# yaml-language-server: $schema=weir.schema.json
# A Weir workflow. `weir check weir.yaml` validates it and `weir run weir.yaml` runs it.
# Relative paths start at this file. "${NAME}" is taken from the environment.
# Lines that are commented out are examples; every key is described in docs/workflow.md.

site: local                         # recorded with every granule

# catalog:                          # Iceberg catalog properties; by default SQLite in the home
#   type: jdbc
#   uri: "jdbc:postgresql://localhost/weir"
#   jdbc.password: "${CATALOG_PASSWORD}"

# s3:                               # for s3:// URIs; what is left out is the AWS SDK's usual
#   endpoint: https://s3.example.org
#   region: us-east-1

spool:                              # where blobs wait for their first tier
  # uri: ./spool                    # by default in the home
  capacity: unlimited               # or a size, such as 50 GB

links:
  uplink:
    bandwidth: unlimited            # or a rate, such as 2 MB/s or 10 Mbit/s

tiers:                              # fastest first; users read from the first
  - name: hot
    # uri: ./hot                    # by default in the home
  - name: cold
    # uri: s3://footage/cold

collections:
  - name: %s
    version: "1"
    source:
      folder: %s
      # kafka: {bootstrap: "localhost:9092", topic: frames}   # in place of the folder
    camera:
      chunk: 10s                    # the length of a granule
      min_confidence: 0.35          # weaker detections are dropped
      # timezone: Europe/Berlin     # for times without a zone; by default the system's
    routes:                         # the first match wins; a lower number moves first
      - {when: "human_percent >= 5", priority: 1, tier: hot}
      # - {when: "counts.dog > 0", priority: 1, tier: hot}
      - {priority: 2, tier: cold}
