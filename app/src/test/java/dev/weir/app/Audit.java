package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.naming.StoredNames;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import dev.weir.testing.Folders;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/**
 * Holds the catalog and the stores against the input, from the outside. {@link Site} checks after every test that ran a job
 * that the catalog came first. A test whose input is all stored also calls {@link #everyFrameStoredOnce}.
 */
final class Audit {
    /** As many rows as the granules say that they have detections. */
    static final String DETECTIONS_COUNTED = "(SELECT unnest(range(list_sum(map_values(counts))::INT)) FROM granules)";

    private Audit() {}

    static void everyFrameStoredOnce(Site site, Path input) throws IOException {
        assertThat(storedFrames(site)).containsExactlyInAnyOrderElementsOf(describe(Folders.filesIn(input)));
        assertThat(site.count("granules")).isEqualTo(site.count("live_granules WHERE state = 'stored'"));
        assertThat(site.count("rejects")).isZero();
        assertThat(site.count("detections")).isEqualTo(site.count(DETECTIONS_COUNTED));
        copiesMatchTheCatalog(site);
        catalogCameFirst(site);
        assertThat(Folders.filesIn(site.home.resolve("spool"))).isEmpty();
    }

    /** Each entry of each stored tar, as its camera, name and checksum. */
    static List<String> storedFrames(Site site) throws IOException {
        List<String> frames = new ArrayList<>();
        for (JsonNode copy : site.sql(
                "SELECT camera, uri FROM copies JOIN granules USING (collection, granule_id) WHERE kind = 'primary' AND camera IS NOT NULL")) {
            frames.addAll(entriesOf(copy.get("camera").asText(), Files.newInputStream(pathOf(copy))));
        }
        return frames;
    }

    static List<String> entriesOf(String camera, InputStream blob) throws IOException {
        List<String> frames = new ArrayList<>();
        try (TarArchiveInputStream tar = new TarArchiveInputStream(blob)) {
            for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
                frames.add(camera + "/" + entry.getName() + " " + StoredNames.sha256(tar.readAllBytes()));
            }
        }
        return frames;
    }

    /** Input files as {@link #entriesOf} would give them. */
    static List<String> describe(List<Path> files) throws IOException {
        List<String> frames = new ArrayList<>();
        for (Path file : files) {
            frames.add(file.getParent().getFileName() + "/" + file.getFileName() + " "
                    + StoredNames.sha256(Files.readAllBytes(file)));
        }
        return frames;
    }

    static Path pathOf(JsonNode copy) {
        return Path.of(URI.create(copy.get("uri").asText()));
    }

    static void copiesMatchTheCatalog(Site site) throws IOException {
        List<JsonNode> copies = site.sql("SELECT uri, sha256 FROM copies");
        assertThat(copies).hasSize((int) site.count("blobs"));
        for (JsonNode copy : copies) {
            assertThat(StoredNames.sha256(Files.readAllBytes(pathOf(copy))))
                    .isEqualTo(copy.get("sha256").asText());
        }
        assertThat(Folders.filesIn(site.home.resolve("tiers")))
                .containsExactlyInAnyOrderElementsOf(Lists.transform(copies, Audit::pathOf));
    }

    /** For a test whose job must have moved something. */
    static void catalogCameFirst(Site site) throws IOException {
        assertThat(catalogCameFirst(new Home(site.home))).as("effects").isPositive();
    }

    /** Audits the workflow that last ran in the home. A run that was refused leaves no workflow, and nothing to audit. */
    @CanIgnoreReturnValue
    static int catalogCameFirst(Home home) throws IOException {
        Optional<WorkflowText> last = home.lastWorkflow();
        return last.isEmpty() ? 0 : catalogCameFirst(Deployment.of(home, last.get()));
    }

    /**
     * Checks by Iceberg's own snapshots that each effect started after the commit of its cause, and returns the number of
     * effects. Those of other sites are left out, since their causes were committed there first.
     */
    static int catalogCameFirst(Deployment deployment) throws IOException {
        Map<String, Instant> committed = new HashMap<>();
        List<Record> effects = new ArrayList<>();
        try (WeirCatalog catalog = WeirCatalog.open(deployment.catalogSettings())) {
            if (!catalog.hasTables()) {
                return 0;
            }
            readCommits(catalog.load(WeirTable.GRANULES), (row, time) -> committed.putIfAbsent(revisionOf(row), time));
            readCommits(catalog.load(WeirTable.LEDGER), (row, time) -> {
                committed.putIfAbsent(asCause(row), time);
                if (isEffect(row)
                        && row.getField("site").equals(deployment.workflow().site())) {
                    effects.add(row);
                }
            });
        }
        for (Record effect : effects) {
            assertThat(committed.get(causeOf(effect)))
                    .as("the commit of the cause of %s", effect)
                    .isBeforeOrEqualTo(((OffsetDateTime) effect.getField("started_at")).toInstant());
        }
        return effects.size();
    }

    /** The rows of {@code weir verify} say what it found, and move nothing. */
    private static boolean isEffect(Record row) {
        return Set.of("stored", "spool_freed", "copy_deleted").contains(text(row, "event"))
                && !text(row, "reason").startsWith("weir verify");
    }

    private static String causeOf(Record effect) {
        return switch (text(effect, "event")) {
            case "stored" -> revisionOf(effect);
            case "spool_freed" -> blobOf(effect) + " stored";
            default ->
                text(effect, "reason").equals("as ordered")
                        ? granuleOf(effect) + " deleted"
                        : blobOf(effect) + " removal_ordered";
        };
    }

    private static String asCause(Record row) {
        String event = text(row, "event");
        return Set.of("rolled_off", "replaced").contains(event)
                ? granuleOf(row) + " deleted"
                : blobOf(row) + " " + event;
    }

    private static String granuleOf(Record row) {
        return text(row, "collection") + "/" + text(row, "version") + "/" + text(row, "granule_id");
    }

    private static String revisionOf(Record row) {
        return granuleOf(row) + "/" + text(row, "revision");
    }

    private static String blobOf(Record row) {
        return revisionOf(row) + "/" + text(row, "blob");
    }

    private static String text(Record row, String column) {
        return String.valueOf(row.getField(column));
    }

    /** Gives each row that was appended, oldest first, with the time of its commit. */
    private static void readCommits(Table table, BiConsumer<Record, Instant> reader) throws IOException {
        for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.operation().equals(DataOperations.REPLACE)) {
                continue;
            }
            for (DataFile file :
                    SnapshotChanges.builderFor(table).snapshot(snapshot).build().addedDataFiles()) {
                try (var rows = DataFiles.read(table, file)) {
                    rows.forEach(row -> reader.accept(row.copy(), Instant.ofEpochMilli(snapshot.timestampMillis())));
                }
            }
        }
    }
}
