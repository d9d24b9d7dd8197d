package dev.weir.connectors.folder;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongLongCursor;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The message files that have been read to their end. They are read by age, so a position holds only one sum for each
 * of a few hundred spans of time. {@link HandledFiles} would need one for each folder and hour, and would forget all
 * of an hour's files for one that came later. A span that has changed since is read again.
 */
final class ReadMessages {
    private static final int SPANS = 256;

    /** From a file's fingerprint to its turn. */
    private final LongLongHashMap files = new LongLongHashMap();
    /** From the last turn of each span to the sum of its fingerprints. */
    private NavigableMap<Long, Long> spans = new TreeMap<>();

    private boolean restoring;
    private int changes;

    boolean isEmpty() {
        return files.isEmpty();
    }

    boolean contains(long fingerprint) {
        return files.containsKey(fingerprint);
    }

    void add(FileVersion file) {
        files.put(file.fingerprint(), turnOf(file));
        changes++;
    }

    void retain(LongHashSet present) {
        changes += files.removeAll((long fingerprint) -> !present.contains(fingerprint));
    }

    /** Holds a restored position against the first files that the folder shows. */
    void recognize(List<FileVersion> present) {
        if (!restoring || present.isEmpty()) {
            return;
        }
        restoring = false;
        Map<Long, List<FileVersion>> bySpan = present.stream()
                .filter(file -> spans.ceilingKey(turnOf(file)) != null)
                .collect(Collectors.groupingBy(file -> spans.ceilingKey(turnOf(file))));
        bySpan.forEach((end, within) -> {
            if (Objects.equals(
                    spans.get(end),
                    within.stream().mapToLong(FileVersion::fingerprint).sum())) {
                within.forEach(this::add);
            }
        });
    }

    /** Sums take a pass over all files, so while {@code busy} they may lag by a twentieth of them. */
    void write(ByteArrayDataOutput out, boolean busy) {
        if (changes > (busy ? files.size() / 20 : 0)) {
            spans = sums();
            changes = 0;
        }
        out.writeInt(spans.size());
        spans.forEach((end, sum) -> {
            out.writeLong(end);
            out.writeLong(sum);
        });
    }

    void restore(ByteArrayDataInput in) {
        for (int left = in.readInt(); left > 0; left--) {
            spans.put(in.readLong(), in.readLong());
        }
        restoring = true;
    }

    /** Its time of change, moved past all others where it may be a sidecar, as those are read last. */
    private static long turnOf(FileVersion file) {
        return file.modifiedNanos() + (Sidecars.mayBe(file.path()) ? Long.MAX_VALUE / 2 : 0);
    }

    /** The spans get shorter towards the newest file, since changes and late comers are likeliest there. */
    private NavigableMap<Long, Long> sums() {
        long[] times = files.values().toArray();
        Arrays.sort(times);
        NavigableMap<Long, Long> sums = new TreeMap<>();
        int longest = 1 + times.length / SPANS;
        for (int back = 1; back <= times.length; back += Math.min(back, longest)) {
            sums.put(times[times.length - back], 0L);
        }
        for (LongLongCursor file : files) {
            sums.merge(sums.ceilingKey(file.value), file.key, Long::sum);
        }
        return sums;
    }
}
