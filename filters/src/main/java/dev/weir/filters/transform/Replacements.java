package dev.weir.filters.transform;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.io.ByteStreams;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.GranuleFile;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.ScratchFolders;
import dev.weir.filters.content.SourceFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers the files that a transform gives in a folder. It takes no other results, since nothing would store them. */
final class Replacements implements FilterOutput {
    final Map<String, Path> files = new LinkedHashMap<>();
    final Set<String> dropped = new HashSet<>();

    private final GranuleContent content;
    private final Path folder;
    private final Set<String> names;

    Replacements(GranuleContent content, Path folder) {
        this.content = content;
        this.folder = folder;
        names = content.sources().stream().map(SourceFile::name).collect(Collectors.toSet());
    }

    List<GranuleFile> asFiles() {
        return files.entrySet().stream()
                .map(file -> new GranuleFile(file.getKey(), file.getValue()))
                .toList();
    }

    @Override
    public void replacement(String name, long sizeBytes, InputStream bytes) throws IOException {
        claim(name);
        Path file = ScratchFolders.fileIn(folder, name);
        checkArgument(sizeBytes > 0, "its replacement for %s is empty", name);
        if (Files.copy(ByteStreams.limit(bytes, sizeBytes), file) < sizeBytes) {
            throw new EOFException();
        }
        files.put(name, file);
    }

    @Override
    public void drop(String name) {
        claim(name);
        dropped.add(name);
        checkArgument(
                content.kind() == GranuleContent.Kind.STILLS, "only a still can be dropped, and %s is none", name);
        checkArgument(dropped.size() < names.size(), "it dropped every still of the chunk");
    }

    @Override
    public void column(String name, @Nullable Object value) {
        throw refused("columns");
    }

    @Override
    public void row(Map<String, ? extends @Nullable Object> values) {
        throw refused("rows");
    }

    @Override
    public void blob(String name, byte[] blob) {
        throw refused("blobs");
    }

    @Override
    public void detection(FilterFrame frame, FrameObject object) {
        throw refused("detections");
    }

    @Override
    public void rejectFrame(FilterFrame frame, String message) {
        throw refused("rejects");
    }

    @Override
    public void state(byte[] state) {
        throw refused("state");
    }

    private void claim(String name) {
        checkArgument(
                names.contains(name),
                "the granule has no file %s; a replacement takes the name of its original",
                Ascii.truncate(name, 200, "..."));
        checkArgument(!files.containsKey(name) && !dropped.contains(name), "it replaced or dropped %s twice", name);
    }

    private static IllegalArgumentException refused(String what) {
        return new IllegalArgumentException("a transform gives only replacement files, and no " + what);
    }
}
