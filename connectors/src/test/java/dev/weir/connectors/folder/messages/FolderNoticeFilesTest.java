package dev.weir.connectors.folder.messages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.weir.connectors.folder.FolderFeed;
import dev.weir.connectors.source.NoticeFeeds;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.feed.JobReading;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.NoticeSource;
import dev.weir.testing.MemoryStore;
import dev.weir.testing.RecordingOutput;
import dev.weir.testing.Scenes;
import dev.weir.testing.TextVideos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderNoticeFilesTest extends MessageFolder {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void readsJsonOfAnyLetterCaseOldestFirstAndNothingElse() throws IOException {
        write("a.json", cnm("new").replace(",", ",\r\n"));
        write("été/b.JSON", cnm("old"), HOUR.multipliedBy(2));
        write("c.NdJson", cnm("middle"), HOUR);
        for (String other : List.of("data.nc", ".d.json", "e.json.part", "e.tmp.json", "@eaDir/f.json")) {
            write(other, cnm("other"));
        }
        Files.createSymbolicLink(root.resolve("link.json"), root.resolve("a.json"));
        start(true);

        assertThat(sources()).containsExactly(at("été/b.JSON"), at("c.NdJson:1"), at("a.json"));
        assertThat(rejects()).isEmpty();
        assertThat(out.readings).containsEntry(JobReading.NOTICES_READ, 3L).containsEntry(JobReading.FILES_HIDDEN, 2L);
        assertThat(isDone()).isTrue();
        assertThat(NoticeFeeds.check(source)).isEqualTo(root + " has 3 JSON files");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.json", "a.jsonl"})
    void aFileBeingWrittenIsReadOnceWholeAndAgainWhenItChanges(String name) throws IOException {
        String message = cnm("a").replace("[", "[\n").replace("]", "\n]");
        write(name, "");
        start(false);
        for (String part : Splitter.fixedLength(7).split(message)) {
            assertThat(out.records).isEmpty();
            append(name, part);
            after(5);
        }
        after(60);
        assertThat(sources()).containsExactly(at(name));

        write(name, cnm("b"));
        after(1);
        assertThat(ids()).containsExactly("a", "b");
        assertThat(rejects()).isEmpty();
    }

    @Test
    void aBrokenFileIsRefusedOnceItHasSettledAndHoldsUpNoOther() throws IOException {
        write("old.json", "{\"product\":", HOUR);
        write("fresh.json", "{\"product\": ");
        write("good.json", cnm("good"));
        start(true);
        assertThat(ids()).containsExactly("good");

        write("late.json", cnm("late"));
        after(1);
        assertThat(rejects()).extracting(Reject::source).containsExactly(at("old.json"));
        assertThat(isDone()).isFalse();

        after(9);
        assertThat(rejects()).extracting(Reject::source).containsExactly(at("old.json"), at("fresh.json"));
        assertThat(ids()).containsExactly("good");
        assertThat(isDone()).isTrue();
    }

    @Test
    void aRestartReadsWhatIsLeftAndLittleElse() throws IOException {
        for (int i = 0; i < 1200; i++) {
            write(i % 50 + "/" + i + ".json", cnm("g" + i), Duration.ofMillis(5000 - i));
        }
        open(false);
        feed.poll(out);
        assertThat(ids()).hasSize(500);

        start(false);
        assertThat(ids()).hasSize(700).startsWith("g500");
        assertThat(out.position).hasSizeLessThan(5000);

        Files.delete(root.resolve("0/100.json"));
        write("copied-with-its-time.json", cnm("copied"), Duration.ofMillis(4500));
        write("new.json", cnm("new"));
        start(false);
        assertThat(ids()).contains("copied", "new").hasSizeLessThan(13);

        start(false);
        assertThat(out.records).isEmpty();
    }

    @Test
    void aFolderThatIsAwayIsTroubleAndCostsNothing() throws IOException {
        write("a.json", cnm("a"), HOUR);
        write("b.jsonl", lines(5001));
        open(false);
        feed.poll(out);
        Path away = Files.move(root, dir.resolve("away"));
        after(5);
        assertThat(trouble()).contains(root + ": no such file or folder");
        assertThatThrownBy(() -> NoticeFeeds.check(source)).hasMessage(trouble());

        Files.createDirectory(root);
        after(5);
        assertThat(trouble()).contains("is its disk mounted?");
        assertThat(rejects()).isEmpty();
        start(false);

        Files.delete(root);
        Files.move(away, root);
        after(5);
        assertThat(ids()).containsExactly("g5000");
        assertThat(trouble()).isEmpty();
    }

    @Test
    void aFileThatGoesUnreadIsReportedUnlessItWasHalfWritten() throws IOException {
        Path half = write("half.json", "{", HOUR);
        write("long.jsonl", lines(15_000), Duration.ofMinutes(1));
        Path lost = write("lost.json", cnm("lost"));
        open(false);
        feed.poll(out);
        Files.delete(half);
        Files.delete(lost);
        after(1);

        assertThat(rejects()).singleElement().satisfies(reject -> {
            assertThat(reject.source()).isEqualTo(at("lost.json"));
            assertThat(reject.code()).isEqualTo(RejectCode.INPUT_VANISHED);
            assertThat(reject.message()).contains("deleted or moved before Weir could read it");
        });
        assertThat(isDone()).isTrue();
    }

    @Test
    void aLongQueueIsReadOldestFirstAndWhatGoesFromItsFarEndIsReported() throws IOException {
        write("long.jsonl", lines(5001), HOUR.multipliedBy(2));
        for (int i = 0; i < 200; i++) {
            write(i * 7 % 200 + ".json", cnm("s" + i), HOUR.minusSeconds(i));
        }
        Path lost = write("lost.json", cnm("lost"), Duration.ofMinutes(1));
        write("changed.json", cnm("before"), Duration.ofMinutes(1));
        open(false);
        feed.poll(out);
        assertThat(out.readings).containsEntry(JobReading.FILES_PENDING, 203L);
        Files.delete(lost);
        write("changed.json", cnm("s200"));
        after(1);
        after(1);

        assertThat(ids().subList(5001, ids().size()))
                .isEqualTo(IntStream.rangeClosed(0, 200).mapToObj(i -> "s" + i).toList());
        assertThat(rejects()).extracting(Reject::source).containsExactly(at("lost.json"));
        assertThat(isDone()).isTrue();
    }

    @Test
    void thousandsOfFilesThatCannotBeReadHoldUpNoOtherAndAreReadOnceTheyCan() throws IOException {
        write("long.jsonl", lines(5001), HOUR.multipliedBy(2));
        for (int i = 0; i < 2500; i++) {
            write("bad/" + i + ".json", cnm("bad" + i), HOUR.minusMillis(i));
        }
        write("good.json", cnm("good"));
        write("alone.cmr.json", umm("alone"), HOUR.multipliedBy(2));
        open(false);
        feed.poll(out);
        Path away = Files.move(root.resolve("bad"), dir.resolve("away"));
        Path loop = Files.createSymbolicLink(root.resolve("bad"), root.resolve("bad"));
        for (int i = 0; i < 10; i++) {
            clock.advance(Duration.ofSeconds(1));
            feed.poll(out);
        }
        assertThat(ids().subList(5001, ids().size())).containsExactly("good", "alone");
        assertThat(trouble()).contains("cannot read " + at("bad/"));
        assertThat(out.readings).containsEntry(JobReading.FILES_PENDING, 2500L);

        Files.delete(loop);
        Files.move(away, loop);
        after(5);
        assertThat(ids()).hasSize(5001 + 2 + 2500).doesNotHaveDuplicates();
        assertThat(rejects()).isEmpty();
        assertThat(trouble()).isEmpty();
    }

    @Test
    void aSidecarIsAMessageOnlyWhereNoMessageNamesIt() throws IOException {
        write("data/a.cmr.json", umm("a"), HOUR);
        write("alone.cmr.json", umm("alone"), HOUR);
        write("a.json", cnm("a", "a.cmr.json"));
        write("b.json", cnm("b", "b.cmr.json"));
        start(true);
        assertThat(sources()).containsExactly(at("a.json"), at("b.json"), at("alone.cmr.json"));

        start(false);
        write("data/b.cmr.json", umm("b"));
        write("data/c.cmr.json", umm("c"));
        write("unnamed.cmr.json", umm("unnamed"));
        after(1);
        after(Duration.ofMinutes(30));
        write("c.json", cnm("c", "c.cmr.json"));
        after(1);
        after(HOUR);
        assertThat(sources()).containsExactly(at("c.json"), at("unnamed.cmr.json"));
        assertThat(isDone()).isTrue();
    }

    @Test
    void besideImagesOnlyGranuleMessagesAreReadAndScansAreRareUntilThereIsOne() throws IOException {
        CollectionSpec rain = source.collections().get(0);
        CollectionSpec either = new CollectionSpec(
                rain.name(),
                rain.version(),
                rain.source(),
                CollectionSpec.Intake.EITHER,
                rain.camera(),
                rain.routes(),
                rain.granules(),
                rain.rolloff(),
                Map.of(),
                null);
        source = new NoticeSource(rain.source(), List.of(either));
        write("north/1.jpg", "", HOUR);
        write("north/1.json", "{\"exposure\": 3}", HOUR);
        start(false);
        assertThat(isDone()).isTrue();

        write("a.json", cnm("a"));
        after(59);
        assertThat(out.records).isEmpty();
        after(1);
        write("b.json", cnm("b"));
        after(1);
        assertThat(ids()).containsExactly("a", "b");
        assertThat(rejects()).isEmpty();
        assertThat(out.readings).containsEntry(JobReading.FILES_NOT_IMAGES, 1L);

        RecordingOutput<CameraEvent> cameras = new RecordingOutput<>();
        try (FolderFeed frames = new FolderFeed(
                Scenes.workflow(either),
                either,
                (FolderSpec) rain.source(),
                new MemoryStore("spool"),
                new TextVideos(),
                false,
                null,
                clock)) {
            frames.poll(cameras);
        }
        assertThat(cameras.readings).containsEntry(JobReading.FILES_NOT_IMAGES, 0L);

        Files.delete(root.resolve("north/1.jpg"));
        start(false);
        assertThat(out.records).isEmpty();
    }
}
