package dev.weir.connectors.spool;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.primitives.Bytes;
import dev.weir.model.camera.Frame;
import dev.weir.model.naming.Names;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.CollectionId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The frames that a source has accepted and the catalog does not hold yet. The camera may overwrite its file at any
 * time, so from acceptance on this is the copy that counts; every start delivers all of it again, with or without
 * Flink state. An entry is the image, a line break, and one line of JSON that describes it.
 */
public final class Inbox {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private final BlobStore spool;
    private final CollectionId collection;

    public Inbox(BlobStore spool, CollectionId collection) {
        this.spool = spool;
        this.collection = collection;
    }

    public void stage(Frame frame, byte[] content) throws IOException {
        byte[] description = JSON.writeValueAsBytes(frame);
        spool.put(SpoolLayout.staged(frame), out -> {
            out.write(content);
            out.write('\n');
            out.write(description);
        });
    }

    /**
     * What earlier runs left here. An entry that a disk fault has made unreadable is reported, as one bad input, and
     * moved out of the way.
     */
    public List<Frame> recover(Consumer<Reject> damaged, Instant now) throws IOException {
        List<Frame> frames = new ArrayList<>();
        for (BlobStore.Entry entry : spool.list(SpoolLayout.inbox(collection))) {
            byte[] bytes;
            try (InputStream in = spool.open(entry.key())) {
                bytes = in.readAllBytes();
            } catch (NoSuchFileException released) {
                continue;
            }
            Frame frame = intactFrame(entry.key(), bytes);
            if (frame == null) {
                damaged.accept(setAside(entry.key(), bytes, now));
            } else {
                frames.add(frame);
            }
        }
        return frames;
    }

    /** Null unless the entry describes its own key and image: a frame that did not would never leave the inbox. */
    private static @Nullable Frame intactFrame(String key, byte[] bytes) {
        int imageEnd = Bytes.lastIndexOf(bytes, (byte) '\n');
        Frame frame;
        try {
            frame = JSON.readValue(bytes, imageEnd + 1, bytes.length - imageEnd - 1, Frame.class);
        } catch (IOException unreadable) {
            return null;
        }
        boolean intact = frame != null
                && SpoolLayout.staged(frame).equals(key)
                && frame.sizeBytes() == imageEnd
                && frame.sha256().equals(Names.sha256(Arrays.copyOf(bytes, imageEnd)));
        return intact ? frame : null;
    }

    private Reject setAside(String key, byte[] bytes, Instant now) throws IOException {
        String aside = SpoolLayout.DAMAGED + Names.hash(key);
        spool.put(aside, out -> out.write(bytes));
        spool.delete(key);
        String message = "this frame was damaged while it lay in the spool";
        return new Reject(
                collection,
                spool.uriOf(aside),
                Names.hash(key),
                1,
                null,
                null,
                RejectCode.UNREADABLE_FILE,
                message,
                now);
    }
}
