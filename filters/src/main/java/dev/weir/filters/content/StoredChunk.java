package dev.weir.filters.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.granule.Footage;
import dev.weir.model.granule.GranuleInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a chunk's primary blob, which lies in a local file, as the stills or the clip in it. */
public final class StoredChunk implements Closeable {
    private final @Nullable TarFile tar;
    private final List<SourceFile> files = new ArrayList<>();

    /** A still that {@code inputs} does not name has the time that the tar gives it, to the second. A clip then begins at {@code begin}. */
    public StoredChunk(String blobName, Path blob, List<GranuleInput> inputs, Instant begin) throws IOException {
        if (kindOf(blobName) == GranuleContent.Kind.CLIP) {
            tar = null;
            IOSupplier<InputStream> bytes = () -> Files.newInputStream(blob);
            files.add(
                    inputs.isEmpty()
                            ? new SourceFile(blobName, begin, bytes)
                            : new SourceFile(inputs.get(0).name(), inputs.get(0).time(), bytes));
            return;
        }
        TarFile opened = new TarFile(blob, UTF_8.name());
        tar = opened;
        Map<String, Instant> times = inputs.stream().collect(Collectors.toMap(GranuleInput::name, GranuleInput::time));
        for (TarArchiveEntry entry : opened.getEntries()) {
            Instant time = times.getOrDefault(
                    entry.getName(), entry.getLastModifiedTime().toInstant());
            files.add(new SourceFile(entry.getName(), time, () -> opened.getInputStream(entry)));
        }
    }

    /** What a primary blob of this name holds. */
    public static GranuleContent.Kind kindOf(String blobName) {
        return blobName.equals(Footage.STILLS)
                ? GranuleContent.Kind.STILLS
                : blobName.startsWith(Footage.VIDEO) ? GranuleContent.Kind.CLIP : GranuleContent.Kind.FILES;
    }

    public List<SourceFile> files() {
        return files;
    }

    @Override
    public void close() throws IOException {
        if (tar != null) {
            tar.close();
        }
    }
}
