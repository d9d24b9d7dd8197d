package dev.weir.app;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.DOUBLE;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.weir.model.naming.StoredNames;
import dev.weir.operators.Metric;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import dev.weir.storage.s3.S3Clients;
import dev.weir.testing.Folders;
import dev.weir.testing.LocalServices;
import dev.weir.testing.Prerequisites;
import dev.weir.workflow.WorkflowText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;

/** Kafka in and S3 out, with the catalog in PostgreSQL, on a JobManager and a TaskManager in processes of their own. */
class ClusterIT extends WithSite {
    /** Each look at the catalog takes the better part of a second from the cluster that it waits for. */
    private static final Duration LOOK = Duration.ofSeconds(3);

    private LocalServices services;
    private FlinkCluster flink;
    private Map<String, String> environment;
    private Path workflow;
    /** The same with its variables filled in, for commands that run in this process. */
    private Path spelledOut;

    private final List<Path> sent = new ArrayList<>();

    @BeforeEach
    void startServers() throws Exception {
        services = new LocalServices(site.root.resolve("services"));
        flink = new FlinkCluster(services);
        services.run(LocalServices.WITH_METRICS, "start", "taskmanager", "jobmanager", "kafka", "s3", "postgres");
        environment = services.environment();
        String text = Files.readString(Prerequisites.checkout().resolve("deploy/local.yaml"));
        text = text.substring(0, text.indexOf("    source:"))
                + """
                    source:
                      kafka:
                        bootstrap: "${WEIR_KAFKA_SASL}"
                        topic: frames
                        properties:
                          security.protocol: SASL_PLAINTEXT
                          sasl.mechanism: PLAIN
                          sasl.jaas.config: >-
                            org.apache.kafka.common.security.plain.PlainLoginModule required
                            username="weir" password="${WEIR_PASSWORD}";
                    allowed_sources: [./staging]
                    camera: {timezone: UTC, max_frame_size: 200 kB}
                    alarms: {stale_after: 1s}
                    filters:
                      - {id: object_detector, uses: object_detector}
                      - {id: human_detector, uses: human_detector, after: [object_detector]}
                      - {id: embedding, python: "%1$s/filters/embedding.py:embed", interpreter: "%2$s"}
                      - {id: light, jar: "%1$s/target/weir-examples.jar", class: com.example.Brightness}
                """.formatted(Prerequisites.checkout().resolve("examples"), Prerequisites.program("python"));
        workflow = Files.writeString(site.root.resolve("cluster.yaml"), text);
        spelledOut = Files.writeString(
                site.root.resolve("spelled-out.yaml"),
                org.apache.commons.text.StringSubstitutor.replace(text, environment));
    }

    @AfterEach
    void stopServers() throws Exception {
        if (services != null) {
            services.close();
        }
    }

    @Test
    void givesTheGranulesOfTheFolderRunThroughAKillASavepointAndApplicationMode() throws Exception {
        Path frames = site.root.resolve("frames");
        DrawnCameras.both(frames);
        String granules =
                "SELECT granule_id, camera, begin_time, end_time, frame_count, counts, human_percent, priority,"
                        + " tier, blobs[1].sha256 AS tar FROM live_granules ORDER BY 1";
        site.runOnce(frames);
        List<JsonNode> ofTheFolderRun = site.sql(granules);
        send(frames.resolve("door"));
        List<String> badRecords = sendBadRecords();

        String first = flink.run(environment, workflow, "-p", "2");
        await().atMost(Site.PATIENCE).pollInterval(LOOK).ignoreExceptions().until(() -> count("granules") > 0);
        services.run("kill", "taskmanager");
        assertThat(count("live_granules WHERE state = 'stored'"))
                .as("the kill came midway")
                .isLessThan(12);
        send(frames.resolve("yard"));
        services.run(LocalServices.WITH_METRICS, "start", "taskmanager");
        awaitEachFrameStoredOnce();

        assertThat(sql(granules)).hasSize(12).isEqualTo(ofTheFolderRun);
        assertThat(sql("SELECT source || ' ' || code AS reject FROM rejects"))
                .map(row -> row.get("reject").asText())
                .containsExactlyInAnyOrderElementsOf(badRecords);
        assertThat(flink.get("/jobs/" + first + "/plan"))
                .contains("Kafka", "Admission", "object_detector", "PriorityRouter", "Lifecycle", "Transfers");

        // The same TaskManager loads the native libraries a second time.
        String savepoint = flink.stop(first);
        String taskManager =
                flink.json("/taskmanagers").at("/taskmanagers/0/id").asText();
        services.run(LocalServices.WITH_METRICS, "start", "prometheus");
        List<String> laterBadRecords = sendBadRecords();
        sendDrawn("north");
        String second = flink.run(environment, workflow, "-p", "1", "--fromSavepoint", savepoint);
        awaitEachFrameStoredOnce();
        assertThat(flink.json("/jobs/" + second + "/checkpoints")
                        .at("/latest/restored/is_savepoint")
                        .asBoolean())
                .isTrue();
        assertThat(flink.json("/jobs/" + second + "/exceptions").at("/exceptionHistory/entries"))
                .isEmpty();
        assertThat(flink.json("/taskmanagers").at("/taskmanagers/0/id").asText())
                .isEqualTo(taskManager);
        showsItsMetrics(second, laterBadRecords);
        services.run("kill", "prometheus");
        String pages = flink.allPages(first) + flink.allPages(second);

        savepoint = flink.stop(second);
        sendDrawn("south");
        services.run(environment, "application", "--fromSavepoint", savepoint, "--workflow", workflow.toString());
        awaitEachFrameStoredOnce();
        pages += flink.allPages(flink.json("/jobs").at("/jobs/0/id").asText());

        assertThat(count("rejects")).isEqualTo(badRecords.size() + laterBadRecords.size());
        assertThat(pages).contains("Weir: local", "taskmanager.host").doesNotContain(LocalServices.PASSWORD);
        for (String log : List.of("jobmanager.log", "taskmanager.log")) {
            assertThat(services.folder.resolve(log))
                    .content()
                    .contains("RUNNING")
                    .doesNotContain(LocalServices.PASSWORD);
        }
    }

    /** The job has stored all that was sent, and has rejected {@code rejects} since it started. */
    private void showsItsMetrics(String job, List<String> rejects) throws Exception {
        Prometheus prometheus = new Prometheus(services.prometheus());
        String prefix = "flink_taskmanager_job_task_operator_";
        JsonNode newest = sql("SELECT collection || '/' || version AS id, epoch(max(begin_time)) AS scan"
                        + " FROM live_granules GROUP BY ALL")
                .get(0);
        String collection = newest.get("id").asText();
        List<String> cameras = sql("SELECT DISTINCT camera FROM live_granules").stream()
                .map(row -> row.get("camera").asText())
                .toList();
        Map<String, Double> codes =
                rejects.stream().collect(toMap(reject -> reject.substring(reject.indexOf(' ') + 1), reject -> 1.0));

        await().atMost(Site.PATIENCE).pollInterval(LOOK).untilAsserted(() -> {
            for (String name : Monitoring.metricNames()) {
                assertThat(prometheus.query(name)).as(name).isNotEmpty();
            }
            for (String query : Monitoring.panelQueries("Weir: local", collection)) {
                assertThat(prometheus.query(query)).as(query).isNotEmpty();
            }
            assertThat(prometheus.valuesBy("code", prefix + "collection_code_weir_rejects"))
                    .isEqualTo(codes);
            assertThat(prometheus.valuesBy("camera", prefix + "collection_camera_weir_camera_silence_seconds"))
                    .containsOnlyKeys(cameras);
            assertThat(prometheus
                            .valuesBy("link", prefix + "link_priority_weir_backlog_blobs")
                            .values())
                    .containsOnly(0.0);
            // A gauge is some seconds old when it is read.
            assertThat(prometheus.valuesBy("collection", "time() - " + prefix + "collection_weir_axis_lag_seconds"))
                    .extractingByKey(collection, DOUBLE)
                    .isCloseTo(newest.get("scan").asDouble(), within(30.0));
            assertThat(prometheus.query("ALERTS{alertstate='firing'}").findValuesAsText("alertname"))
                    .containsOnly("WeirRejects", "WeirAlarm");
            assertThat(prometheus.query("ALERTS{alertname='WeirAlarm'}").findValuesAsText("kind"))
                    .containsOnly("stale");
            List<String> inTheUi = flink.metrics(job);
            assertThat(Metric.values())
                    .allSatisfy(metric -> assertThat(inTheUi).anyMatch(name -> name.endsWith(metric.metricName())));
        });
        for (String rule : Monitoring.ofRules("expr")) {
            assertThat(prometheus.query(rule).isEmpty())
                    .as(rule)
                    .isEqualTo(!rule.contains("weir_rejects") && !rule.contains("weir_alarms"));
        }
    }

    private void send(Path folder) throws Exception {
        Site.Result result = site.startInProcess(
                        "send", folder.toString(), "--bootstrap", services.kafka(), "--topic", "frames", "--once")
                .finish();
        assertThat(result.exit()).as(result.err()).isZero();
        sent.addAll(Folders.filesIn(folder));
    }

    private void sendDrawn(String camera) throws Exception {
        DrawnCameras.write(site.cameras.resolve(camera), 0, 30, DrawnCameras::withPerson);
        send(site.cameras.resolve(camera));
    }

    /** Returns the source and the code that each should be rejected with. */
    private List<String> sendBadRecords() throws Exception {
        Files.createDirectories(site.root.resolve("staging"));
        Files.write(site.root.resolve("private.jpg"), DrawnCameras.withPerson(0));
        String event = "{\"camera\": \"bad\", \"time\": \"2026-05-01T12:00:00Z\", \"%s\": \"%s\"}";
        Map<String, String> codes = Map.of(
                "{\"camera\": ",
                "malformed_event",
                "",
                "empty_file",
                event.formatted("image", "AAAA".repeat(100_000)),
                "file_too_large",
                event.formatted("uri", site.root.toUri() + "staging/../private.jpg"),
                "source_not_allowed");
        List<String> expected = new ArrayList<>();
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", services.kafka()),
                new StringSerializer(),
                new StringSerializer())) {
            for (Map.Entry<String, String> bad : codes.entrySet()) {
                RecordMetadata at = producer.send(new ProducerRecord<>("frames", "bad", bad.getKey()))
                        .get();
                expected.add("kafka://frames/" + at.partition() + "/" + at.offset() + " " + bad.getValue());
            }
        }
        return expected;
    }

    private void awaitEachFrameStoredOnce() throws IOException {
        await().atMost(Site.PATIENCE)
                .pollInterval(LOOK)
                .ignoreExceptions()
                .until(() -> count("frames") >= sent.size()
                        && count("ledger WHERE event = 'spool_freed'") >= count("blobs"));
        List<String> stored = new ArrayList<>();
        try (S3Client s3 = S3Clients.open(services.s3())) {
            List<JsonNode> copies =
                    sql("SELECT camera, kind, uri, sha256 FROM copies JOIN granules USING (granule_id)");
            for (JsonNode copy : copies) {
                String key = URI.create(copy.get("uri").asText()).getPath().substring(1);
                byte[] bytes = s3.getObjectAsBytes(
                                get -> get.bucket(LocalServices.WEIR).key(key))
                        .asByteArray();
                assertThat(StoredNames.sha256(bytes))
                        .isEqualTo(copy.get("sha256").asText());
                if (copy.get("kind").asText().equals("primary")) {
                    stored.addAll(Audit.entriesOf(copy.get("camera").asText(), new ByteArrayInputStream(bytes)));
                }
            }
            assertThat(copies).hasSize((int) count("blobs"));
            assertThat(keysIn(s3, "hot/frames/").size()
                            + keysIn(s3, "cold/frames/").size())
                    .isEqualTo(copies.size());
            await().untilAsserted(() -> assertThat(keysIn(s3, "spool/")).isEmpty());
        }
        assertThat(stored).containsExactlyInAnyOrderElementsOf(Audit.describe(sent));
        assertThat(count("granules")).isEqualTo(count("live_granules WHERE state = 'stored'"));
        assertThat(sql("SELECT DISTINCT message FROM rejects WHERE code = 'filter_failed'"))
                .isEmpty();
        assertThat(count("live_granules WHERE len(embedding.vector) > 0 AND light.mean > 0"))
                .isEqualTo(count("granules"));
        assertThat(count("detections")).isEqualTo(count(Audit.DETECTIONS_COUNTED));
        assertThat(Audit.catalogCameFirst(Deployment.of(new Home(site.home), WorkflowText.read(spelledOut))))
                .isPositive();
    }

    private static List<String> keysIn(S3Client s3, String prefix) {
        return s3.listObjectsV2Paginator(list -> list.bucket(LocalServices.WEIR).prefix(prefix)).contents().stream()
                .map(object -> object.key())
                .filter(key -> !key.endsWith("/") && !key.contains("/.weir/"))
                .toList();
    }

    private List<JsonNode> sql(String query) throws IOException {
        return Lists.newArrayList(site.weir("sql", query, "--json", "--config", spelledOut.toString())
                .json());
    }

    private long count(String rows) throws IOException {
        return sql("SELECT count(*) AS n FROM " + rows).get(0).get("n").asLong();
    }
}
