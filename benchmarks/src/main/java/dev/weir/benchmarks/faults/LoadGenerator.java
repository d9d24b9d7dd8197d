package dev.weir.benchmarks.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.benchmarks.Programs;
import dev.weir.storage.s3.S3Clients;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Feeds a {@link FaultRun}'s four collections steadily on its own threads, also while the job is down, and places holds and requests. */
final class LoadGenerator implements AutoCloseable {

    static final int FIRST_INPUTS = 6;

    /** On a slow machine, a backlog without limit would leave the job no time for anything but reading it again. */
    private static final int MOST_FILES_IN_SPOOL = 100;

    private static final Duration BETWEEN_HOLDS = Duration.ofSeconds(45);

    /** Of each collection, the newest granule that a rule is about to take. */
    private static final String ABOUT_TO_GO = """
            (collection, granule_id) IN (SELECT (collection, arg_max(granule_id, received_at)) FROM live_granules
              WHERE NOT held AND (camera = 'yard' OR starts_with(granule_id, 'old')) GROUP BY collection)""";

    private static final Duration BETWEEN_REPROCESSINGS = Duration.ofSeconds(60);

    /** Policies and rules are about to move or delete most of these. */
    private static final String NEWEST = """
            (collection, granule_id) IN (SELECT (collection, granule_id) FROM live_granules
              ORDER BY received_at DESC LIMIT 16)""";

    private final HarnessEnvironment rig;
    private final S3Client s3;
    private final KafkaProducer<String, byte[]> producer;
    private final List<InputSequence> lanes;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Lock holding = new ReentrantLock(true);
    private int holds;
    private int reprocessings;

    LoadGenerator(HarnessEnvironment rig, long seed) throws ExecutionException, InterruptedException {
        this.rig = rig;
        Path provider = rig.work.resolve("input/provider");
        s3 = S3Clients.open(rig.servers.s3());
        Map<String, Object> kafka = new HashMap<>(rig.servers.kafka());
        try (Admin admin = Admin.create(kafka)) {
            admin.createTopics(List.of(
                            new NewTopic("kafka_frames", 3, (short) 1), new NewTopic("kafka_scans", 3, (short) 1)))
                    .all()
                    .get();
        }
        producer = new KafkaProducer<>(kafka, new StringSerializer(), new ByteArraySerializer());
        CameraInputs cameras = new CameraInputs();
        SatelliteInputs onDisk =
                new SatelliteInputs((name, content) -> InputFolder.write(provider.resolve(name), content), seed);
        SatelliteInputs onS3 = new SatelliteInputs(this::upload, seed + 1);
        lanes = List.of(
                new InputSequence(
                        "folder_frames", CameraInputs.PERIOD, cameras::frame, this::toFolder, rig.journal, seed),
                new InputSequence(
                        "kafka_frames", CameraInputs.PERIOD, cameras::frame, this::toTopic, rig.journal, seed + 1),
                new InputSequence(
                        "folder_scans", SatelliteInputs.PERIOD, onDisk::message, this::toFolder, rig.journal, seed + 2),
                new InputSequence(
                        "kafka_scans", SatelliteInputs.PERIOD, onS3::message, this::toTopic, rig.journal, seed + 3));
    }

    /** A few inputs for each collection, all of them good. */
    void begin() throws Exception {
        for (InputSequence lane : lanes) {
            for (int i = 0; i < FIRST_INPUTS; i++) {
                lane.next();
            }
        }
    }

    /** Beside a running job, a hold races with the roll-off and with faults. Only exit code 0 promises anything. */
    void hold() throws IOException, InterruptedException {
        holding.lockInterruptibly();
        try {
            String reason = "hold " + ++holds;
            Programs.Result result = rig.job.command("hold", "--where", ABOUT_TO_GO, "--reason", reason);
            rig.journal.add("hold", Map.of("reason", reason, "exit", result.exit(), "output", result.output()));
        } finally {
            holding.unlock();
        }
    }

    /** In turn, asks for the flaky filter to run again on the newest granules, and wherever it has failed. */
    void reprocess() throws IOException, InterruptedException {
        holding.lockInterruptibly();
        try {
            Programs.Result result = reprocessings++ % 2 == 0
                    ? rig.job.command("reprocess", "--where", NEWEST, "--filter", "flaky")
                    : rig.job.command("rejects", "redrive", "--code", "filter_failed");
            rig.journal.add("reprocess", Map.of("exit", result.exit(), "output", result.output()));
        } finally {
            holding.unlock();
        }
    }

    /** No hold or request is placed until the caller unlocks this. Only a running job copies them to the tiers. */
    Lock suspendHolds() throws InterruptedException {
        holding.lockInterruptibly();
        return holding;
    }

    void start() {
        lanes.forEach(lane -> repeat(lane.period, () -> {
            if (rig.filesIn("home/spool").size() < MOST_FILES_IN_SPOOL) {
                lane.next();
            }
        }));
        repeat(BETWEEN_HOLDS, this::hold);
        repeat(BETWEEN_REPROCESSINGS, this::reprocess);
    }

    /** Throws what has ended a part of the load. */
    void check() throws ExecutionException, InterruptedException {
        for (Future<?> part : running) {
            if (part.isDone()) {
                part.get();
            }
        }
    }

    /** Returns once the journal has all that was delivered. */
    void stop() throws ExecutionException, InterruptedException {
        stop.countDown();
        for (Future<?> part : running) {
            part.get();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        producer.close(Duration.ZERO);
        s3.close();
    }

    /** A step that had to wait for a server is followed by those that came due meanwhile. */
    private void repeat(Duration period, FailableRunnable<Exception> step) {
        running.add(threads.submit(() -> {
            for (long due = System.nanoTime() + period.toNanos();
                    !stop.await(due - System.nanoTime(), TimeUnit.NANOSECONDS);
                    due += period.toNanos()) {
                step.run();
            }
            return null;
        }));
    }

    private String toFolder(String collection, HarnessInput what, String name) throws IOException {
        Path folder = Path.of(collection);
        return rig.input.deliver(
                (what.headers().isEmpty() ? folder : folder.resolve(what.group())).resolve(name),
                what.content().read());
    }

    private String toTopic(String collection, HarnessInput what, String unusedName)
            throws IOException, ExecutionException, InterruptedException {
        ProducerRecord<String, byte[]> record =
                new ProducerRecord<>(collection, what.group(), what.content().read());
        what.headers().forEach((key, value) -> record.headers().add(key, value.getBytes(UTF_8)));
        RecordMetadata sent = producer.send(record).get();
        return "kafka://" + sent.topic() + "/" + sent.partition() + "/" + sent.offset();
    }

    private String upload(String name, byte[] content) throws InterruptedException {
        String key = "provider/" + name;
        for (int tries = 1; ; tries++) {
            try {
                s3.putObject(put -> put.bucket(HarnessServers.BUCKET).key(key), RequestBody.fromBytes(content));
                return "s3://" + HarnessServers.BUCKET + "/" + key;
            } catch (SdkException down) {
                if (tries == 120) {
                    throw down;
                }
                Thread.sleep(1000);
            }
        }
    }
}
