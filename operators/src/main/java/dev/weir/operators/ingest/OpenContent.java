package dev.weir.operators.ingest;

import com.google.common.collect.Streams;
import com.google.common.io.ByteStreams;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.SourceFile;
import dev.weir.model.camera.Chunk;
import dev.weir.model.granule.Granule;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.vision.Decoder;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of the granule that a task's thread is working on. Flink chains a granule's filters on one thread, and
 * they meet here, so that they share its decoded frames. If chaining is turned off, each decodes for itself.
 */
final class OpenContent implements AutoCloseable {
    private static final ThreadLocal<OpenContent> OF_THREAD = new ThreadLocal<>();

    final BlobStore spool;

    private final IngestParts parts;
    private final Decoder decoder;
    private int users;
    private String spoolKey = "";
    private @Nullable GranuleContent content;

    private OpenContent(IngestParts parts) {
        this.parts = parts;
        spool = parts.stores().spool();
        decoder = parts.vision().decoder();
    }

    /** Each caller closes it once, on this thread. */
    static OpenContent ofThisThread(IngestParts parts) {
        if (OF_THREAD.get() == null) {
            OF_THREAD.set(new OpenContent(parts));
        }
        OpenContent shared = OF_THREAD.get();
        shared.users++;
        return shared;
    }

    GranuleContent of(FilterPass pass) throws IOException {
        if (content == null || !spoolKey.equals(pass.granule().spoolKey())) {
            release();
            Chunk chunk = pass.chunk();
            GranuleContent.Kind kind = chunk == null
                    ? GranuleContent.Kind.FILES
                    : chunk.video().isPresent() ? GranuleContent.Kind.CLIP : GranuleContent.Kind.STILLS;
            spoolKey = pass.granule().spoolKey();
            content = new GranuleContent(
                    kind,
                    chunk == null ? blobsOf(pass.granule()) : framesOf(chunk, pass.granule()),
                    Decoding.of(decoder, parts.videos(), parts.collection(pass.collection())));
        }
        return content;
    }

    /** Lets go of the granule's frames and copies. */
    void release() throws IOException {
        try (GranuleContent done = content) {
            content = null;
        }
    }

    @Override
    public void close() throws IOException {
        if (--users == 0) {
            OF_THREAD.remove();
            try (spool;
                    decoder) {
                release();
            }
        }
    }

    /** The DataReader has just verified them, and the Packer does so again. */
    private List<SourceFile> framesOf(Chunk chunk, Granule granule) {
        return Streams.zip(
                        chunk.frames().stream(),
                        granule.inputs().stream(),
                        (frame, input) -> new SourceFile(
                                input.name(),
                                input.time(),
                                () -> ByteStreams.limit(spool.open(SpoolLayout.staged(frame)), frame.sizeBytes())))
                .toList();
    }

    private List<SourceFile> blobsOf(Granule granule) {
        return granule.blobs().stream()
                .map(blob -> new SourceFile(
                        blob.name(),
                        granule.timeline().receivedAt(),
                        () -> spool.open(SpoolLayout.blob(granule.spoolKey(), blob.name()))))
                .toList();
    }
}
