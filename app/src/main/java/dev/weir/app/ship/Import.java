package dev.weir.app.ship;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.MappingIterator;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import dev.weir.app.CommandFailure;
import dev.weir.app.operation.Requests;
import dev.weir.app.output.Json;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.table.WeirTable;
import dev.weir.connectors.label.StoreLabel;
import dev.weir.connectors.label.StoreUser;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Failures;
import dev.weir.model.store.Stores;
import dev.weir.model.store.Wire;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Verifies and stores what a disk holds, writes a receipt on it, and tells the catalog if that has the site's rows. At the
 * site itself, a disk with a receipt only tells the catalog. It can be run again at any point.
 */
public final class Import {
    private static final int BATCH = 1000;

    /**
     * What came of one export.
     *
     * @param recorded how many this catalog has learnt of; the site learns of the others from the receipt alone
     * @param faults one sentence for each blob that failed, up to a hundred, or one for the whole
     */
    public record Outcome(
            String folder,
            @Nullable String diskId,
            @Nullable String site,
            long stored,
            long recorded,
            long failed,
            List<String> faults) {}

    private record Known(
            String collection,
            String version,
            String granuleId,
            int revision,
            String blob,
            String sha256,
            boolean waits) {}

    private final Workflow workflow;
    private final Function<String, BlobStore> tiers;
    private final CatalogSql sql;
    private final Requests requests;
    private final Parcel parcel;
    private final UUID catalogId;
    private final List<String> faults = new ArrayList<>();
    private final Map<String, List<StoreUser>> users = new HashMap<>();
    private long stored;
    private long recorded;
    private long failed;

    private Import(
            Workflow workflow, Function<String, BlobStore> tiers, CatalogSql sql, Requests requests, Parcel parcel) {
        this.workflow = workflow;
        this.tiers = tiers;
        this.sql = sql;
        this.requests = requests;
        this.parcel = parcel;
        this.catalogId = requests.catalog().load(WeirTable.GRANULES).uuid();
    }

    /** {@code place} is one export's folder, or holds some. */
    public static List<Outcome> run(Workflow workflow, Stores stores, CatalogSql sql, Requests requests, Path place)
            throws IOException, SQLException {
        List<Parcel> parcels = Parcel.in(place);
        if (parcels.isEmpty()) {
            throw CommandFailure.usage(place + " holds no folder weir-disk-ID, as weir ship export writes one.");
        }
        List<Outcome> outcomes = new ArrayList<>();
        try (Closer closer = Closer.create()) {
            Map<String, BlobStore> open = new HashMap<>();
            Function<String, BlobStore> tiers =
                    name -> open.computeIfAbsent(name, first -> closer.register(stores.tier(name)));
            for (Parcel parcel : parcels) {
                outcomes.add(new Import(workflow, tiers, sql, requests, parcel).run());
            }
        }
        return outcomes;
    }

    private Outcome run() throws IOException, SQLException {
        Parcel.Label label;
        Map<String, Parcel.Arrival> arrivals;
        try {
            label = parcel.readLabel();
            boolean exportedHere =
                    sql.count("ledger ANTI JOIN sites USING (site) WHERE event = 'shipped' AND uri = ?", label.diskId())
                            > 0;
            arrivals = exportedHere && Files.exists(parcel.receipt()) ? parcel.readReceipt() : new HashMap<>();
        } catch (IOException bad) {
            return new Outcome(parcel.folder().toString(), null, null, 0, 0, 1, List.of(Failures.describe(bad)));
        }
        // An earlier import into this catalog may have been broken off, and is simply done again.
        arrivals.values().removeIf(arrival -> arrival.catalog().equals(catalogId));
        boolean cameBack = !arrivals.isEmpty();
        try (MappingIterator<Parcel.Item> items = Parcel.lines(parcel.manifest(), Parcel.Item.class)) {
            for (List<Parcel.Item> batch : Iterables.partition(() -> items, BATCH)) {
                take(batch, label, arrivals, cameBack);
            }
        }
        if (!cameBack && !arrivals.isEmpty()) {
            writeReceipt(arrivals.values());
        }
        return new Outcome(parcel.folder().toString(), label.diskId(), label.site(), stored, recorded, failed, faults);
    }

    private void take(
            List<Parcel.Item> batch, Parcel.Label label, Map<String, Parcel.Arrival> arrivals, boolean cameBack)
            throws IOException, SQLException {
        Map<String, Known> known = known(batch);
        List<LedgerEvent> events = new ArrayList<>();
        for (Parcel.Item item : batch) {
            Known cataloged = known.get(item.key().flat() + item.blob());
            try {
                if (cataloged != null && !cataloged.sha256().equals(item.sha256())) {
                    throw new IOException("the catalog has another checksum for it than the manifest");
                }
                // Its copy may have moved on or rolled off since, and must not come back.
                boolean settled = cataloged != null && !cataloged.waits();
                if (!cameBack && !settled) {
                    arrivals.put(item.subject(), store(item, label));
                }
                Parcel.Arrival arrival = arrivals.get(item.subject());
                if (!settled && arrival == null) {
                    throw new IOException("the receipt does not list it");
                }
                stored++;
                recorded += cataloged == null ? 0 : 1;
                if (cataloged != null && !settled) {
                    // Timers count from it, and it is another machine's word.
                    Instant time = Comparators.min(
                            Comparators.max(requireNonNull(arrival).storedAt(), label.exportedAt()), Instant.now());
                    events.add(LedgerEvent.ofCopy(
                                    EventType.STORED,
                                    item.key(),
                                    copyOf(item, arrival),
                                    arrival.uri(),
                                    time,
                                    time,
                                    "from disk " + label.diskId())
                            .by(requests.actor()));
                }
            } catch (IOException | RuntimeException failure) {
                if (++failed <= 100) {
                    faults.add(item.blob() + " of " + item.granuleId() + ": " + Failures.describe(failure));
                }
            }
        }
        requests.commit(events);
    }

    /** The receipt may name the key under which the blob had come by another way. */
    private static Copy copyOf(Parcel.Item item, Parcel.Arrival arrival) {
        return new Copy(item.blob(), item.tier(), item.copy("").orderId(), arrival.objectKey());
    }

    /**
     * A disk that was exported before an upgrade or a restore has other keys than the site has used since, so the tier may
     * have the blob under one of those.
     */
    private String keyIn(BlobStore tier, Parcel.Item item, Parcel.Label label) throws IOException {
        List<StoreUser> known = users.get(item.tier());
        if (known == null) {
            known = StoreLabel.read(tier).users();
            users.put(item.tier(), known);
        }
        for (StoreUser user : known) {
            String key = item.copy(user.id()).objectKey();
            if (user.site().equals(label.site()) && tier.size(key).isPresent()) {
                return key;
            }
        }
        return item.copy(label.catalog()).objectKey();
    }

    /** An object that is there already is never written over. */
    private Parcel.Arrival store(Parcel.Item item, Parcel.Label label) throws IOException {
        if (workflow.tier(item.tier()).isEmpty()) {
            throw new IOException("this workflow has no tier " + item.tier());
        }
        BlobStore tier = tiers.apply(item.tier());
        String key = keyIn(tier, item, label);
        if (tier.size(key).isEmpty()) {
            Path file = parcel.fileOf(item);
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException(Parcel.nameOf(item) + " is missing from the disk");
            }
            if (!Parcel.sha256(file).equals(item.sha256())) {
                throw new IOException(Parcel.nameOf(item) + " does not match its checksum");
            }
            tier.putCopy(key, item.content(), out -> Files.copy(file, out), Wire.UNLIMITED);
        }
        if (!tier.holds(key, item.content(), Wire.UNLIMITED)) {
            throw new IOException(tier.uriOf(key) + " does not match its checksum");
        }
        return new Parcel.Arrival(catalogId, key, item.sha256(), tier.uriOf(key), Instant.now());
    }

    /** A blob waits until it has left the site's spool. */
    private Map<String, Known> known(List<Parcel.Item> batch) throws SQLException {
        String ours = batch.stream()
                .map(item -> CatalogSql.literal(item.granuleId()))
                .distinct()
                .collect(Collectors.joining(", ", "granule_id IN (SELECT unnest([", "]))"));
        return sql.list(Known.class, """
                SELECT DISTINCT collection, version, granule_id, revision, blob, sha256, freed IS NULL AS waits
                FROM (FROM blobs WHERE %1$s )
                LEFT JOIN (SELECT collection, version, granule_id, revision, blob, true AS freed FROM freed_blobs WHERE %1$s)
                  USING (collection, version, granule_id, revision, blob)
                """.formatted(ours)).stream()
                .collect(Collectors.toMap(
                        row -> new GranuleKey(row.collection(), row.version(), row.granuleId(), row.revision()).flat()
                                + row.blob(),
                        row -> row,
                        (one, other) -> one));
    }

    private void writeReceipt(Collection<Parcel.Arrival> arrivals) throws IOException {
        Path partial = parcel.folder().resolve("receipt.partial");
        try {
            Files.deleteIfExists(partial);
            try (Writer out = Files.newBufferedWriter(partial, StandardOpenOption.CREATE_NEW)) {
                for (Parcel.Arrival arrival : arrivals) {
                    out.write(Json.MAPPER.writeValueAsString(arrival) + "\n");
                }
            }
            Parcel.sync(partial);
            Files.move(partial, parcel.receipt(), StandardCopyOption.ATOMIC_MOVE);
            Parcel.sync(parcel.folder());
        } catch (IOException readOnly) {
            // Where the catalog has told the site all, nobody needs it.
            if (recorded < stored) {
                throw new IOException(
                        "The blobs are stored, but the receipt for the site cannot be written: "
                                + Failures.describe(readOnly),
                        readOnly);
            }
        }
    }
}
