package dev.weir.connectors.store;

import dev.weir.model.naming.Names;
import dev.weir.model.store.BlobStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A spool on a disk of a chosen size, for tests that write more frames than are worth syncing. */
public final class MemoryStore implements BlobStore {
    public final TreeMap<String, byte[]> objects = new TreeMap<>();
    public long diskBytes = 1L << 40;
    public long puts;
    public long entriesListed;

    public long usedBytes() {
        return objects.values().stream().mapToLong(bytes -> bytes.length).sum();
    }

    public Map<String, byte[]> below(String folder) {
        return objects.subMap(folder, folder + Character.MAX_VALUE);
    }

    @Override
    public void put(String key, Content content) throws IOException {
        var out = new java.io.ByteArrayOutputStream();
        content.writeTo(out);
        objects.put(key, out.toByteArray());
        puts++;
    }

    @Override
    public InputStream open(String key) throws IOException {
        if (!objects.containsKey(key)) {
            throw new NoSuchFileException(key);
        }
        return new ByteArrayInputStream(objects.get(key));
    }

    @Override
    public OptionalLong size(String key) {
        return objects.containsKey(key) ? OptionalLong.of(objects.get(key).length) : OptionalLong.empty();
    }

    @Override
    public String sha256(String key) throws IOException {
        return Names.sha256(open(key).readAllBytes());
    }

    @Override
    public void delete(String key) {
        objects.remove(key);
    }

    @Override
    public void list(String folder, Consumer<Entry> visitor) {
        below(folder).forEach((key, bytes) -> {
            entriesListed++;
            visitor.accept(new Entry(key, bytes.length));
        });
    }

    @Override
    public long roomBytes() {
        return diskBytes - usedBytes();
    }

    @Override
    public void check() {}

    @Override
    public String uriOf(String key) {
        return "memory:/" + key;
    }

    @Override
    public void close() {}
}
