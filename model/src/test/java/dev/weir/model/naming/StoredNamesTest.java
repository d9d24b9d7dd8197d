package dev.weir.model.naming;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.weir.model.alarm.AlarmKind;
import dev.weir.model.camera.Capture;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.Frame;
import dev.weir.model.camera.TimeSource;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.lifecycle.Effect;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.reject.Redrive;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.Reduction;
import dev.weir.testing.Samples;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Catalogs, spools and tiers outlive releases. If one of these fails, mend the code and not the value. */
class StoredNamesTest {
    private static final byte[] CONTENT = "abc".getBytes(UTF_8);
    private static final Capture CAPTURE = new Capture("Entrée 1", NOON, TimeSource.EXIF, "2026-05-01T14:00");
    private static final Frame FRAME = Frame.of(GATE, 2, CAPTURE, "/a.jpg", "a.jpg", CONTENT, NOON);
    private static final GranuleKey KEY = new GranuleKey("gate", "1", "g", 1);
    private static final Copy COPY = new Copy("frames.tar", "hot", "ingest1", "key");

    @Test
    void hashesAndSegments() {
        assertThat(Names.sha256(CONTENT)).isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(Names.hash("é", 1)).isEqualTo("6c933b06af2a8e5dbf5461637fc24517");
        assertThat(Names.hash("ab", "c")).isNotEqualTo(Names.hash("a", "bc"));
        assertThat(Names.slug("Entrée 1")).isEqualTo("Entree_1");
        assertThat(Names.segment("north-1.a_b")).isEqualTo("north-1.a_b");
        assertThat(Names.segment("Entrée 1")).isEqualTo("Entree_1~7e0bd3d424f2");
    }

    @Test
    void aFrameIsKnownByCameraStatedTimeAndContentAlone() {
        Capture rezoned = new Capture(CAPTURE.camera(), NOON.plusSeconds(3600), TimeSource.PATH, CAPTURE.statedTime());

        assertThat(Frame.of(GATE, 1, rezoned, "/b.jpg", "b.jpg", CONTENT, Instant.EPOCH)
                        .id())
                .isEqualTo(FRAME.id())
                .isEqualTo("a79bce7a91d9b6806ab64313a28e95e0");
    }

    @Test
    void aGranuleIsKnownByItsFramesInAnyOrder() {
        Frame other = Frame.of(GATE, 1, CAPTURE, "/b.jpg", "b.jpg", new byte[0], NOON);
        Chunk chunk = new Chunk(GATE, CAPTURE.camera(), NOON, List.of(FRAME, other));

        assertThat(chunk.granuleKey())
                .isEqualTo(chunk.withFrames(List.of(other, FRAME)).granuleKey())
                .isEqualTo(new GranuleKey("gate", "1", "Entree_1_20260501T120000Z_a9f964ae31f156b5", 1));
    }

    @Test
    void copiesOrdersAndEvents() {
        assertThat(KEY.flat()).isEqualTo("4:gate1:1/1/g");
        assertThat(COPY.id()).isEqualTo("e39b3e6c226abc165bcdf610a85c6369");
        Blob blob = new Blob("frames.tar", BlobKind.PRIMARY, 0, "");
        assertThat(new Order(Effect.STORE, KEY, blob, "", COPY, "uplink", 1, NOON, null, "", null).id())
                .isEqualTo("fecbd51acbcd072842235e1d48dee0cb");
        assertThat(List.of(NOON, Instant.EPOCH))
                .map(time -> Samples.event(EventType.STORED, KEY, COPY, time).eventId())
                .containsOnly("bd8c2dd00bb82a7b99fb99356df4ca5d");
        assertThat(List.of(NOON, Instant.EPOCH))
                .map(time -> Samples.event(EventType.TRANSFER_FAILED, KEY, COPY, time)
                        .eventId())
                .doesNotHaveDuplicates();
    }

    @Test
    void spoolKeys() {
        String redrive = SpoolLayout.redrive(new Redrive(GATE, "/a.jpg", 12));
        assertThat(redrive).isEqualTo("redrives/gate~4d4070e1658d/14afa86321062de4b6abbf6b3bc368e7.12");
        assertThat(SpoolLayout.attemptOf(redrive)).isEqualTo(12);
        assertThat(SpoolLayout.staged(FRAME)).isEqualTo("inbox/gate~4d4070e1658d/a79bce7a91d9b6806ab64313a28e95e0.2");
        assertThat(SpoolLayout.newSpoolKey(KEY)).matches("g\\.[0-9a-f]{8}").isNotEqualTo(SpoolLayout.newSpoolKey(KEY));
        assertThat(SpoolLayout.blob("g.1", "frames.tar")).isEqualTo("blobs/g.1+frames.tar");
        assertThat(SpoolLayout.packing("g.1")).isEqualTo("packing/g.1");
        assertThat(SpoolLayout.unsynced(GATE)).isEqualTo("unsynced/gate~4d4070e1658d/inbox");
        assertThat(SpoolLayout.cuts(GATE)).isEqualTo("cuts/gate~4d4070e1658d/");
        assertThat(SpoolLayout.DAMAGED).isEqualTo("damaged/");
    }

    @Test
    void enumNames() {
        assertThat(EventType.values()).extracting(Enum::name).containsAll(words("""
                        STORED TRANSFER_FAILED COPY_LOST SPOOL_FREED COPY_DELETED REDRIVE_REQUESTED REDRIVE_STARTED REFILLED
                        NOTIFIED NOTICE_ABSORBED RESPONDED REPLACEMENT_PROPOSED REPLACED HELD UNHELD
                        ROLLOFF_REQUESTED ROLLOFF_STARTED IDENTIFIED ROLLOFF_WAITING MATCH_DOUBTFUL BRAKE_ENGAGED
                        WAIT_WAIVED APPROVED DELETION_ORDERED SPARED ROLLED_OFF WAIT_ANNOUNCED END_ANNOUNCED
                        POPULATE_REQUESTED LEASE_EXTENDED LEASE_RELEASED MOVE_REQUESTED MOVE_RELEASED
                        REQUEST_STARTED REQUEST_FULFILLED REQUEST_FAILED REQUEST_CANCELLED DEMOTION_ORDERED
                        REMOVAL_PROPOSED REMOVAL_ORDERED RESTORE_REQUESTED REPAIRED OPERATION_SUCCEEDED
                        OPERATION_FAILED OPERATION_CANCELLED ALARM_RAISED ALARM_CLEARED RAISE_ANNOUNCED CLEAR_ANNOUNCED
                        COMMITS_FAILED DELETE_REQUESTED CLOCK_STEPPED
                        """));
        assertThat(RejectCode.values()).extracting(Enum::name).containsAll(words("""
                        EMPTY_FILE FILE_TOO_LARGE UNREADABLE_FILE INPUT_VANISHED PATH_MISMATCH NOT_AN_IMAGE
                        TRUNCATED_IMAGE CORRUPT_IMAGE TOO_MANY_PIXELS MALFORMED_EVENT SOURCE_NOT_ALLOWED
                        NOT_A_GRANULE UNKNOWN_COLLECTION NO_FILES FILE_NOT_FOUND ACCESS_DENIED LOGIN_PAGE
                        SIZE_MISMATCH CHECKSUM_MISMATCH DUPLICATE_GRANULE SUPERSEDED ROLLED_OFF SCAN_TIME_TAKEN
                        """));
        assertThat(AlarmKind.values())
                .extracting(AlarmKind::key)
                .contains("stale", "poller_dead", "camera_silent", "link_stuck", "spool_filling");
        assertThat(TimeSource.values()).extracting(Enum::name).contains("EXIF", "PATH", "MODIFIED");
        assertThat(BlobKind.values()).extracting(Enum::name).contains("PRIMARY", "DERIVED");
        assertThat(Effect.values()).extracting(Enum::name).contains("STORE", "FREE_SPOOL", "DELETE");
        assertThat(new Reduction(640, 60, 5).after("quality=80"))
                .isEqualTo("quality=80; max_width=640,quality=60,keep_every=5");
    }

    private static List<String> words(String text) {
        return Splitter.onPattern("\\s").omitEmptyStrings().splitToList(text);
    }
}
