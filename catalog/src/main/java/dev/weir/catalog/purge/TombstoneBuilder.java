package dev.weir.catalog.purge;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.RejectRows;
import dev.weir.catalog.table.TombstoneRows;
import dev.weir.model.admission.NoticeHistory;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.Tombstone;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.NewestRevision;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Folds granules' rows into tombstones for {@link TombstoneWriter}. Add the granules before all other rows. */
final class TombstoneBuilder {
    private static final class GranuleSummary {
        private final Set<String> sources = new LinkedHashSet<>();
        private final Map<String, Integer> frames = new TreeMap<>();
        private final Set<Instant> times = new TreeSet<>();
        private boolean namesRecur;
        private NoticeHistory notices = NoticeHistory.UNKNOWN;
        private @Nullable String camera;
        private @Nullable GranuleKey rolledOff;
        private Instant lastRow = Instant.MIN;
    }

    private final Map<String, GranuleSummary> summaries = new LinkedHashMap<>();

    void addGranule(Record row) {
        Granule granule = GranuleRows.read(row).granule();
        GranuleSummary summary = summaryOf(row);
        Timeline timeline = granule.timeline();
        summary.times.add(timeline.receivedAt());
        Optional.ofNullable(granule.origin() == null ? timeline.beginTime() : timeline.publishedAt())
                .ifPresent(summary.times::add);
        if (granule.origin() != null) {
            summary.notices = summary.notices.cataloged(granule.origin().inputId(), NewestRevision.of(granule));
            summary.sources.add(granule.origin().source());
            return;
        }
        summary.camera = requireNonNull(granule.footage()).camera();
        summary.namesRecur = granule.inputs().stream().noneMatch(frame -> frame.timeSource() == TimeSource.PATH);
        for (GranuleInput frame : granule.inputs()) {
            summary.frames.put(frame.id(), 1);

            summary.sources.add(frame.source());
        }
    }

    void addReject(Record row) {
        Reject reject = RejectRows.read(row);
        GranuleSummary summary = summaryOf(row);
        if (reject.code() != RejectCode.FILTER_FAILED) {
            summary.notices = summary.notices.with(reject);
            summary.sources.add(reject.source());
        }
    }

    void addEvent(Record row) {
        ReadBack read = TombstoneRows.readBack(row);
        GranuleSummary summary = summaryOf(row);
        if (read.tombstone() != null) {
            summary.notices = summary.notices.with(read.tombstone());
            summary.sources.addAll(read.tombstone().remains().sources());
            summary.times.addAll(read.tombstone().remains().times());
            return;
        }
        LedgerEvent event = requireNonNull(read.event());
        summary.notices = summary.notices.with(event);
        if (event.notice() != null) {
            summary.sources.add(event.notice().delivery().source());
        } else if (event.type() == EventType.ROLLED_OFF
                && (summary.rolledOff == null
                        || summary.rolledOff.revision()
                                < requireNonNull(event.granule()).revision())) {
            summary.rolledOff = event.granule();
        }
    }

    List<Tombstone> tombstones() {
        return summaries.values().stream()
                .map(summary -> new Tombstone(
                        requireNonNull(summary.rolledOff),
                        summary.lastRow,
                        new Tombstone.Remains(
                                summary.camera,
                                summary.notices.newest(),
                                requireNonNull(summary.notices.rolledOff()).rule(),
                                summary.camera == null ? summary.notices.settled() : summary.frames,
                                List.copyOf(summary.sources),
                                List.copyOf(summary.times),
                                summary.namesRecur),
                        false))
                .toList();
    }

    private GranuleSummary summaryOf(Record row) {
        GranuleSummary summary = summaries.computeIfAbsent(
                StoredNames.hash(row.getField("collection"), row.getField("version"), row.getField("granule_id")),
                id -> new GranuleSummary());
        summary.lastRow = Comparators.max(summary.lastRow, GranuleRows.writtenAt(row));
        return summary;
    }
}
