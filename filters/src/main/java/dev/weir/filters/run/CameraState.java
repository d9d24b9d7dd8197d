package dev.weir.filters.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.weir.model.granule.Granule;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/**
 * What a filter has kept for one camera, as one chunk finds it. Each chunk writes a new version under the name of its
 * packing marker, so that after a crash the state is that of the last chunk which the catalog has.
 *
 * <p>A state never sees time go back. A chunk that is older than the state, as from an old card, goes on with a second
 * state of its own, or begins that anew.
 */
final class CameraState {
    private static final List<String> SEQUENCES = List.of("main/", "late/");

    private final BlobStore spool;
    private final String folder;
    private final String fingerprint;
    private final Instant begin;

    /** Oldest first. */
    private final List<String> versions;

    private byte[] bytes = new byte[0];
    private boolean isAhead;

    private CameraState(BlobStore spool, String folder, String fingerprint, Instant begin) throws IOException {
        this.spool = spool;
        this.folder = folder;
        this.fingerprint = fingerprint;
        this.begin = begin;
        versions =
                spool.list(folder).stream().map(BlobStore.Entry::key).sorted().toList();
        if (versions.isEmpty()) {
            return;
        }
        try (DataInputStream in = new DataInputStream(spool.open(requireNonNull(Iterables.getLast(versions))))) {
            // Other code may not be able to read it.
            if (in.readUTF().equals(fingerprint)) {
                isAhead = in.readLong() > begin.toEpochMilli();
                bytes = isAhead ? bytes : in.readAllBytes();
            }
        } catch (EOFException | UTFDataFormatException damaged) {
            LoggerFactory.getLogger(CameraState.class)
                    .warn("A filter's state in {} is damaged, and begins anew", spool.uriOf(folder));
        }
    }

    static CameraState before(Granule chunk, BlobStore spool, String folder, String fingerprint) throws IOException {
        Instant begin = requireNonNull(chunk.timeline().beginTime());
        CameraState main = new CameraState(spool, folder + SEQUENCES.get(0), fingerprint, begin);
        // One chunk from a clock that says 2099 must not make all that follow it late.
        boolean late = main.isAhead || requireNonNull(chunk.footage()).clockSuspect();
        return late ? new CameraState(spool, folder + SEQUENCES.get(1), fingerprint, begin) : main;
    }

    byte[] bytes() {
        return bytes;
    }

    void save(byte[] next, String marker) throws IOException {
        long number = versions.isEmpty()
                ? 0
                : Long.parseLong(requireNonNull(Iterables.getLast(versions))
                        .substring(folder.length())
                        .split("\\+", 2)[0]);
        spool.put(String.format(Locale.ROOT, "%s%012d+%s", folder, number + 1, marker), out -> {
            DataOutputStream data = new DataOutputStream(out);
            data.writeUTF(fingerprint);
            data.writeLong(begin.toEpochMilli());
            data.write(next);
        });
        // A version whose marker has gone is committed, so no start goes back to one before it.
        int committed = 0;
        while (committed + 1 < versions.size()
                && spool.size(SpoolLayout.packing(SpoolLayout.writerOf(versions.get(committed + 1))))
                        .isEmpty()) {
            committed++;
        }
        spool.deleteAll(versions.subList(0, committed));
    }
}
