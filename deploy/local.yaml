# A workflow for the servers of deploy/local and of the Compose file, which set these variables.
site: local
catalog:
  type: jdbc
  uri: "${WEIR_POSTGRES}"
  jdbc.user: weir
  jdbc.password: "${WEIR_PASSWORD}"
  warehouse: s3://weir/warehouse
s3:
  endpoint: "${WEIR_S3}"
  region: us-east-1
  access_key_id: weir
  secret_access_key: "${WEIR_PASSWORD}"
spool: {uri: "s3://weir/spool"}
tiers:
  - {name: hot, uri: "s3://weir/hot"}
  - {name: cold, uri: "s3://weir/cold"}
collections:
  - name: frames
    source:
      kafka: {bootstrap: "${WEIR_KAFKA}", topic: frames}
    camera: {timezone: UTC}
