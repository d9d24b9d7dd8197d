package dev.weir.catalog.commit;

import com.google.common.collect.Iterables;
import dev.weir.catalog.file.DataFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/**
 * Merges small files. Today's are merged ten of a size at a time, so that a row is rewritten once for each tenfold
 * growth of its file and not at every pass. A past day's are merged for good.
 */
final class Compaction {
    private static final int FAN_IN = 10;
    /** To merge files of this many rows saves readers little, and would take a tenth of a busy job's time. */
    private static final int LARGE_TODAY = 5000;

    private static final long TARGET_BYTES = 128L << 20;

    private Compaction() {}

    static void run(Table table, Instant now) throws IOException {
        Snapshot base = table.currentSnapshot();
        if (base == null) {
            return;
        }
        for (List<DataFile> group : plan(DataFiles.of(table, base), day(DataFiles.partitionOf(table, now)))) {
            RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(base.snapshotId());
            group.forEach(rewrite::deleteFile);
            try (CloseableIterable<Record> rows =
                    CloseableIterable.concat(Iterables.transform(group, file -> DataFiles.read(table, file)))) {
                rewrite.addFile(DataFiles.write(table, group.get(0).partition(), rows));
            }
            rewrite.commit();
        }
    }

    private record Peers(int day, int magnitude) {}

    private static List<List<DataFile>> plan(List<DataFile> files, int today) {
        Map<Peers, List<DataFile>> small = new HashMap<>();
        for (DataFile file : files) {
            int day = day(file.partition());
            if (file.fileSizeInBytes() < TARGET_BYTES / 2 && (day < today || file.recordCount() < LARGE_TODAY)) {
                int magnitude = day < today ? 0 : (int) Math.log10((double) file.recordCount());
                small.computeIfAbsent(new Peers(day, magnitude), peers -> new ArrayList<>())
                        .add(file);
            }
        }
        List<List<DataFile>> groups = new ArrayList<>();
        small.forEach((peers, candidates) -> {
            if (peers.day() < today || candidates.size() >= FAN_IN) {
                groups.addAll(pack(candidates));
            }
        });
        groups.removeIf(group -> group.size() < 2);
        return groups;
    }

    private static List<List<DataFile>> pack(List<DataFile> files) {
        files.sort(Comparator.comparing(DataFile::dataSequenceNumber));
        return new org.apache.iceberg.util.BinPacking.ListPacker<DataFile>(TARGET_BYTES, 1, false)
                .pack(files, DataFile::fileSizeInBytes);
    }

    private static int day(StructLike partition) {
        return partition.get(0, Integer.class);
    }
}
