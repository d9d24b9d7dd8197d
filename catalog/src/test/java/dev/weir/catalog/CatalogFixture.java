package dev.weir.catalog;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;

import dev.weir.catalog.commit.WriterFence;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.readback.ReadBackFeed;
import dev.weir.catalog.table.WeirTable;
import dev.weir.catalog.writer.IcebergWriter;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import dev.weir.model.workflow.S3Spec;
import dev.weir.testing.ManualClock;
import dev.weir.testing.RecordingOutput;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A SQLite catalog in a temporary home, and a writer that has taken it over. Tests run side by side, since Iceberg
 * sleeps through much of each commit.
 */
@Execution(ExecutionMode.CONCURRENT)
public abstract class CatalogFixture {
    /** Keeps the files in memory where the machine offers that, since the catalog syncs each one that it writes. */
    static final class InMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
            Path memory = Path.of("/dev/shm");
            return Files.isWritable(memory)
                    ? Files.createTempDirectory(memory, "weir-test")
                    : Files.createTempDirectory("weir-test");
        }
    }

    @TempDir(factory = InMemory.class)
    protected Path dir;

    protected final ManualClock clock = new ManualClock(NOON);
    protected CatalogSettings settings;
    protected WeirCatalog catalog;
    protected String token;
    protected IcebergWriter writer;
    private final com.google.common.io.Closer closer = com.google.common.io.Closer.create();

    @BeforeEach
    void createInDefaultHome() throws IOException {
        create(dir.resolve("home"));
    }

    @AfterEach
    protected void closeAll() throws IOException {
        closer.close();
    }

    protected void create(Path home) throws IOException {
        open(Files.createDirectories(home));
        catalog.createTables();
        takeOver();
    }

    protected void open(Path home) {
        open(settingsIn(home));
    }

    protected void open(CatalogSettings other) {
        settings = other;
        catalog = closer.register(WeirCatalog.open(settings));
    }

    protected CatalogSettings settingsIn(Path home) {
        return CatalogSettings.of(Map.of(), S3Spec.SDK_DEFAULTS, home);
    }

    protected void takeOver() {
        token = WriterFence.takeOver(catalog);
        writer = closer.register(new IcebergWriter(settings, "local", token, clock));
    }

    protected ReadBackFeed feed(String policyId, byte[] position) throws IOException {
        return new ReadBackFeed(closer.register(WeirCatalog.open(settings)), token, policyId, position, clock);
    }

    protected static RecordingOutput<ReadBack> poll(ReadBackFeed feed) throws IOException {
        RecordingOutput<ReadBack> out = new RecordingOutput<>();
        feed.poll(out);
        return out;
    }

    protected static List<String> granuleIds(RecordingOutput<ReadBack> out) {
        return out.records.stream()
                .map(ReadBack::granule)
                .filter(Objects::nonNull)
                .map(row -> row.granule().key().granuleId())
                .toList();
    }

    protected static RoutedGranule granule(String id) {
        return Samples.granule(id, NOON, 1, "hot");
    }

    protected static CatalogRow withDetection(String id) {
        RoutedGranule granule = granule(id);
        return CatalogRow.of(
                granule,
                List.of(new Detection(
                        granule.granule().key(),
                        "north",
                        "a.jpg",
                        NOON,
                        new DetectedObject("person", 0.9f, 1, 2, 3, 4),
                        "object_detector")));
    }

    protected static LedgerEvent event(String id) {
        return Samples.event(
                EventType.STORED, granule(id).granule().key(), new Copy("frames.tar", "hot", "o1", "k"), NOON);
    }

    protected static Reject reject(String id) {
        return new Reject(GATE, "/in/" + id, id, 1, null, null, RejectCode.EMPTY_FILE, "the file is empty", NOON);
    }

    /** Commits each granule by itself. */
    protected void commit(String... ids) throws IOException {
        for (String id : ids) {
            writer.commit(List.of(CatalogRow.of(granule(id), List.of())));
        }
    }

    /** Iceberg stamps snapshots by the system's clock, so this says that they were all read long ago. */
    protected void compactAndExpireAll() throws IOException {
        writer.maintain(Instant.now().plus(Duration.ofDays(1)));
    }

    protected List<DataFile> files(WeirTable which) throws IOException {
        Table table = catalog.load(which);
        return DataFiles.of(table, table.currentSnapshot());
    }

    protected List<Object> column(WeirTable which, String name) throws IOException {
        Table table = catalog.load(which);
        List<Object> values = new ArrayList<>();
        for (DataFile file : files(which)) {
            try (CloseableIterable<Record> rows = DataFiles.read(table, file)) {
                rows.forEach(row -> values.add(row.getField(name)));
            }
        }
        return values;
    }
}
