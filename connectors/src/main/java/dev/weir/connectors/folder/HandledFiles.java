package dev.weir.connectors.folder;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongLongCursor;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;

/**
 * The file versions that need no more reading, for as long as they exist. A checkpoint holds only one sum for each
 * group of files. A group that has changed since is read again, and Admission drops what it knows.
 */
final class HandledFiles implements Discovery.Memory {
    private static final int VERSION = 1;

    /** From a file's fingerprint to its group. */
    private LongLongHashMap handled = new LongLongHashMap();

    private LongLongHashMap seenInScan = new LongLongHashMap();
    /** Files whose frames are still in the inbox, by their key there. A position leaves them out. */
    private final ListMultimap<String, Long> staged = ArrayListMultimap.create();

    private boolean changed;

    /** Takes as handled the groups that are now just as they were at {@code position}. */
    void restore(byte[] position, FolderScanner scanner) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(position);
        if (in.getInt() != VERSION) {
            return;
        }
        LongLongHashMap before = new LongLongHashMap();
        while (in.hasRemaining()) {
            before.put(in.getLong(), in.getLong());
        }
        LongLongHashMap present = new LongLongHashMap();
        scanner.scan(file -> present.put(file.fingerprint(), file.group()));
        LongLongHashMap now = sums(present);
        for (LongLongCursor file : present) {
            if (before.containsKey(file.value) && before.get(file.value) == now.get(file.value)) {
                handled.put(file.key, file.value);
            }
        }
    }

    void add(FileVersion file) {
        handled.put(file.fingerprint(), file.group());
        changed = true;
    }

    /** So that a restart with another spool, or an emptied one, reads the file again. */
    void awaitCatalog(FileVersion file, String inboxKey) {
        staged.put(inboxKey, file.fingerprint());
    }

    void inboxHolds(Set<String> inboxKeys) {
        changed |= staged.keySet().retainAll(inboxKeys);
    }

    @Override
    public void beginScan() {
        seenInScan.clear();
    }

    @Override
    public boolean see(long fingerprint) {
        int index = handled.indexOf(fingerprint);
        if (!handled.indexExists(index)) {
            return false;
        }
        seenInScan.put(fingerprint, handled.indexGet(index));
        return true;
    }

    @Override
    public void endScan(FolderScanner.Result result) {
        changed |= seenInScan.size() != handled.size();
        LongLongHashMap previous = handled;
        handled = seenInScan;
        seenInScan = previous;
    }

    /** The position, unless it is the one last given. */
    Optional<byte[]> newPosition() {
        if (!changed) {
            return Optional.empty();
        }
        changed = false;
        LongLongHashMap sums = sums(handled);
        for (long fingerprint : staged.values()) {
            if (handled.containsKey(fingerprint)) {
                sums.addTo(handled.get(fingerprint), -fingerprint);
            }
        }
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + 2 * Long.BYTES * sums.size());
        out.putInt(VERSION);
        for (LongLongCursor group : sums) {
            out.putLong(group.key).putLong(group.value);
        }
        return Optional.of(out.array());
    }

    private static LongLongHashMap sums(LongLongHashMap files) {
        LongLongHashMap sums = new LongLongHashMap();
        for (LongLongCursor file : files) {
            sums.addTo(file.value, file.key);
        }
        return sums;
    }
}
