package dev.weir.testing;

import dev.weir.model.store.BlobStore;
import dev.weir.model.store.CopyKeys;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A store in memory, with faults that a test switches on and off. */
public final class MemoryStore implements BlobStore {
    public final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();

    /** The keys of the puts that were begun while it was up, in order. */
    public final List<String> puts = Collections.synchronizedList(new ArrayList<>());

    public final List<String> deletes = Collections.synchronizedList(new ArrayList<>());

    /** Every call fails. */
    public volatile boolean down;

    public volatile long diskBytes = Long.MAX_VALUE;

    public final AtomicLong entriesListed = new AtomicLong();

    /** Puts under these keys fail. */
    public volatile Predicate<String> refuses = key -> false;

    /** Puts under these keys seem to succeed, but keep a wrong byte. */
    public volatile Predicate<String> corrupts = key -> false;

    /** These can be neither read nor measured. */
    public final Set<String> denied = ConcurrentHashMap.newKeySet();

    /** These must be restored before they can be read, which the test does by taking them out. */
    public final Set<String> archived = ConcurrentHashMap.newKeySet();

    /** While it is empty, copies have the keys that their orders give. */
    public volatile String catalogId = "";

    /** Whether an earlier version of the catalog may have left copies that it did not record. */
    public volatile boolean upgraded;

    private final String name;

    public MemoryStore(String name) {
        this.name = name;
    }

    public long usedBytes() {
        return objects.values().stream().mapToLong(bytes -> bytes.length).sum();
    }

    public Map<String, byte[]> below(String folder) {
        return objects.subMap(folder, folder + Character.MAX_VALUE);
    }

    /** Changes a byte of an object, and not its size. */
    public void damage(String key) {
        byte[] content = objects.get(key).clone();
        content[0] ^= 1;
        objects.put(key, content);
    }

    @Override
    public void put(String key, Content content) throws IOException {
        check();
        puts.add(key);
        if (refuses.test(key)) {
            throw new IOException(name + " refuses " + key);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        content.writeTo(bytes);
        objects.put(key, bytes.toByteArray());
        if (corrupts.test(key)) {
            damage(key);
        }
    }

    @Override
    public CopyKeys copyKeys() {
        return new CopyKeys() {
            @Override
            public String catalogId() {
                return catalogId;
            }

            @Override
            public boolean mayHaveWritten(String formatOneKey, Instant granuleAge) {
                return upgraded;
            }
        };
    }

    @Override
    public InputStream open(String key) throws IOException {
        if (archived.contains(key)) {
            throw new IOException(key + " is archived");
        }
        return new ByteArrayInputStream(read(key));
    }

    @Override
    public boolean prepareToRead(String key) {
        return !archived.contains(key);
    }

    @Override
    public OptionalLong size(String key) throws IOException {
        byte[] content = find(key);
        return content == null ? OptionalLong.empty() : OptionalLong.of(content.length);
    }

    @Override
    public void delete(String key) throws IOException {
        check();
        deletes.add(key);
        objects.remove(key);
    }

    @Override
    public void list(String folder, Consumer<Entry> visitor) throws IOException {
        check();
        below(folder).forEach((key, content) -> {
            entriesListed.incrementAndGet();
            visitor.accept(new Entry(key, content.length));
        });
    }

    @Override
    public long roomBytes() throws IOException {
        check();
        return diskBytes == Long.MAX_VALUE ? diskBytes : diskBytes - usedBytes();
    }

    @Override
    public void check() throws IOException {
        if (down) {
            throw new IOException(name + " is down");
        }
    }

    @Override
    public String uriOf(String key) {
        return "memory://" + name + "/" + key;
    }

    @Override
    public void close() {}

    private byte[] read(String key) throws IOException {
        byte[] content = find(key);
        if (content == null) {
            throw new NoSuchFileException(uriOf(key));
        }
        return content;
    }

    private byte[] find(String key) throws IOException {
        check();
        if (denied.contains(key)) {
            throw new IOException(name + " denies " + key);
        }
        return objects.get(key);
    }
}
