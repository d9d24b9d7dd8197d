package dev.weir.model.camera;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.GranuleInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes a chunk's primary blob: its clip, or a plain tar of its stills, byte for byte under their own names. */
public final class PrimaryBlob {
    /** Where the bytes of the frames come from. */
    @FunctionalInterface
    public interface Source {
        void copy(Frame frame, OutputStream out) throws IOException;
    }

    private final Chunk chunk;
    private final List<Frame> frames;
    private final List<GranuleInput> inputs = new ArrayList<>();

    /** Frames that share a name, in any letter case, become {@code latest.jpg}, {@code latest~2.jpg} and so on. */
    public PrimaryBlob(Chunk chunk) {
        this.chunk = chunk;
        this.frames = chunk.frames();
        Set<String> taken = new HashSet<>();
        Map<String, Integer> repeats = new HashMap<>();
        for (Frame frame : frames) {
            String name = frame.fileName();
            while (!taken.add(name.toLowerCase(Locale.ROOT))) {
                name = numbered(frame.fileName(), 1 + repeats.merge(frame.fileName(), 1, Integer::sum));
            }
            Capture capture = frame.capture();
            inputs.add(new GranuleInput(
                    frame.id(), frame.source(), name, capture.time(), capture.timeSource(), frame.part()));
        }
    }

    /** In the order of the frames. */
    public List<GranuleInput> inputs() {
        return inputs;
    }

    public String name() {
        return chunk.video()
                .map(clip -> Footage.VIDEO
                        + Ascii.toLowerCase(
                                clip.fileName().substring(clip.fileName().lastIndexOf('.') + 1)))
                .orElse(Footage.STILLS);
    }

    /** The same chunk always gives the same bytes. */
    public void write(Source source, OutputStream out) throws IOException {
        if (chunk.video().isPresent()) {
            source.copy(chunk.video().get(), out);
            return;
        }
        TarArchiveOutputStream tar = newTar(out);
        for (int i = 0; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            tar.putArchiveEntry(entry(
                    inputs.get(i).name(), frame.sizeBytes(), frame.capture().time()));
            source.copy(frame, tar);
            tar.closeArchiveEntry();
        }
        tar.finish();
    }

    /** Begins a tar of stills, as every such tar is written. */
    public static TarArchiveOutputStream newTar(OutputStream out) {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        tar.setAddPaxHeadersForNonAsciiNames(true);
        return tar;
    }

    public static TarArchiveEntry entry(String name, long sizeBytes, Instant time) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(sizeBytes);
        // A fraction of a second would cost each entry a further header.
        entry.setModTime(FileTime.from(time.truncatedTo(ChronoUnit.SECONDS)));
        return entry;
    }

    private static String numbered(String name, int number) {
        int dot = name.lastIndexOf('.');
        return dot < 0 ? name + "~" + number : name.substring(0, dot) + "~" + number + name.substring(dot);
    }
}
