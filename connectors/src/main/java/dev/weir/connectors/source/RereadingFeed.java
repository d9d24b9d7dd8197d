package dev.weir.connectors.source;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.weir.connectors.spool.RefillRequests;
import dev.weir.model.feed.Feed;
import dev.weir.model.feed.Reading;
import dev.weir.model.notice.NoticeEvent;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.CollectionSpec;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a folder of messages from its start again whenever a granule of its collections is newly lost. Admission drops
 * all messages but those that can refill one. The position names the losses that were followed, so a restart alone reads nothing again.
 */
final class RereadingFeed implements Feed<NoticeEvent> {
    private final BlobStore spool;
    private final RefillRequests requests;
    private final Opener<NoticeEvent> opener;
    private byte @Nullable [] position;
    private @Nullable Feed<NoticeEvent> folder;
    /** Of the requests that stood when the folder was last opened. */
    private long followed;

    /** Takes ownership of {@code spool}. */
    RereadingFeed(
            Opener<NoticeEvent> opener,
            BlobStore spool,
            List<CollectionSpec> collections,
            byte @Nullable [] position,
            Clock clock) {
        this.opener = opener;
        this.spool = spool;
        this.position = position;
        requests = new RefillRequests(
                spool,
                collections.stream()
                        .map(each -> SpoolLayout.wantedMessages(each.id()))
                        .toList(),
                clock);
    }

    @Override
    public Duration poll(Output<NoticeEvent> out) throws IOException {
        if (!requests.fresh().isEmpty() || folder == null) {
            followed = requests.standing().stream()
                    .mapToLong(
                            key -> Hashing.murmur3_128().hashUnencodedChars(key).asLong())
                    .sum();
            if (folder != null) {
                folder.close();
            }
            folder = opener.open(position == null ? null : resumable(position));
            position = null;
        }
        Duration pause = folder.poll(new Marking(out));
        out.report(Reading.REFILLS_FOLLOWED, (long) requests.standing().size());
        return pause;
    }

    @Override
    public void close() throws IOException {
        try (spool) {
            if (folder != null) {
                folder.close();
            }
        }
    }

    private byte @Nullable [] resumable(byte[] marked) {
        boolean hasFollowed = marked.length > Long.BYTES && (followed == 0 || Longs.fromByteArray(marked) == followed);
        return hasFollowed ? Arrays.copyOfRange(marked, Long.BYTES, marked.length) : null;
    }

    /** Puts the losses that were followed in front of each position. */
    private final class Marking implements Output<NoticeEvent> {
        private final Output<NoticeEvent> out;

        Marking(Output<NoticeEvent> out) {
            this.out = out;
        }

        @Override
        public void position(byte[] inFolder) {
            out.position(Bytes.concat(Longs.toByteArray(followed), inFolder));
        }

        @Override
        public void emit(NoticeEvent record) {
            out.emit(record);
        }

        @Override
        public void completeThrough(Instant time) {
            out.completeThrough(time);
        }

        @Override
        public void report(Reading reading, Object value) {
            out.report(reading, value);
        }

        @Override
        public void polled(Instant time) {
            out.polled(time);
        }
    }
}
