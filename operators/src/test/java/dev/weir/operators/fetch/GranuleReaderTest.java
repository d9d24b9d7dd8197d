package dev.weir.operators.fetch;

import static dev.weir.testing.Samples.NOON;
import static dev.weir.testing.Scenes.OCEAN;
import static dev.weir.testing.Scenes.RAIN;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.weir.model.admission.FetchChange;
import dev.weir.model.feed.JobReading;
import dev.weir.model.fetch.GranuleFetcher;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class GranuleReaderTest extends ReaderRig {
    @Test
    void aFewStartAtTheMarkerInOrderAndNothingIsLeftOnceAllAreWithdrawn() throws Exception {
        issue("a", "b", "c", "d", "e", "f", "a");
        withdraw("b");
        assertThat(workers.work).isEmpty();

        harness.processWatermark(++marker);
        assertThat(workers.work).hasSize(FetchScheduler.SLOTS);
        runFor(1);

        assertThat(emitted()).containsExactly("a", "c", "d", "e", "f");
        assertThat(harness.reading(JobReading.FETCHES_OPEN)).isEqualTo(5L);
        assertThat(harness.reading(JobReading.BYTES_MOVED)).isEqualTo(15L);
        assertThat(chores).isEmpty();
        withdraw("a", "c", "d", "e", "f");
        runFor(1);
        assertThat(chores).containsExactly("keep a", "keep c", "keep d", "keep e", "keep f");
        assertThat(harness.reading(JobReading.FETCHES_OPEN)).isEqualTo(0L);
        assertThat(harness.numKeyedStateEntries()).isZero();
    }

    @Test
    void aRestoreRepeatsWhatWasRunningAndNothingThatWasEmitted() throws Exception {
        Reject reject = admitted("bad").notice().rejected(RejectCode.FILE_NOT_FOUND, "gone", NOON);
        outcomes.put("bad", new GranuleFetcher.Refused(reject));
        issue("done", "bad");
        runFor(1);
        assertThat(harness.getSideOutput(GranuleReader.ROWS))
                .extracting(row -> Iterables.getOnlyElement(row.getValue().rejects()))
                .containsExactly(reject);
        issue("running");
        harness.processWatermark(++marker);

        restore(RAIN);
        issue("done");
        assertThat(workers.work).isEmpty();
        runFor(1);

        assertThat(tries).containsExactly("done", "bad", "running");
    }

    @Test
    void aPassingFaultBacksOffStepsAsideAndIsNeverRejected() throws Exception {
        outcomes.put("a", new GranuleFetcher.Failed("HTTP 503", Duration.ZERO));
        issue("a", "b");
        runFor(100);

        assertThat(emitted()).containsExactly("b");
        assertThat(Collections.frequency(tries, "a")).isBetween(6, 9);
        assertThat(harness.reading(JobReading.TROUBLE)).isEqualTo("fetching a of rain/13: HTTP 503");
        assertThat(harness.reading(JobReading.BYTES_MOVED)).isEqualTo(3L);
        outcomes.clear();
        runFor(31);
        assertThat(emitted()).containsExactly("b", "a");
        assertThat(harness.reading(JobReading.TROUBLE)).isEqualTo("");
        assertThat(harness.getSideOutput(GranuleReader.ROWS)).isNull();
    }

    @Test
    void aNoticeThatKeepsFailingGivesWayOnlyOnceANewerOneWaits() throws Exception {
        outcomes.put("a", new GranuleFetcher.Failed("HTTP 500", Duration.ZERO));
        issue("a");
        runFor(100);
        assertThat(harness.getSideOutput(GranuleReader.ROWS)).isNull();

        harness.processElement(FetchChange.issue(admitted("a").asOvertaken()), 0);
        runFor(31);

        assertThat(harness.getSideOutput(GranuleReader.ROWS))
                .extracting(row ->
                        Iterables.getOnlyElement(row.getValue().rejects()).message())
                .containsExactly("a newer notice came while this one kept failing: HTTP 500");
    }

    @Test
    void anOutageCostsAFewRequestsASecondWhateverTheBacklog() throws Exception {
        for (int i = 0; i < 1000; i++) {
            outcomes.put("g" + i, new GranuleFetcher.Failed("down", Duration.ZERO));
            issue("g" + i);
        }
        runFor(10);
        assertThat(tries).hasSizeBetween(20, 60);

        outcomes.clear();
        runFor(31);
        assertThat(emitted()).hasSize(1000).doesNotHaveDuplicates();
    }

    @Test
    void retryAfterHoldsTheWholeCollection() throws Exception {
        outcomes.put("a", new GranuleFetcher.Failed("HTTP 429", Duration.ofSeconds(60)));
        issue("a");
        runFor(1);
        outcomes.clear();
        issue("b");

        runFor(58);
        assertThat(tries).containsExactly("a");
        runFor(2);
        assertThat(emitted()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void noneOvertakesAGranuleThatWaitsForRoom() throws Exception {
        outcomes.put("large", new GranuleFetcher.NoRoom());
        issue("large");
        runFor(1);
        issue("small");

        runFor(5);
        assertThat(tries).containsOnly("large");
        assertThat(harness.reading(JobReading.SOURCES_PAUSED)).isEqualTo(1L);
        outcomes.clear();
        runFor(2);
        assertThat(emitted()).containsExactly("large", "small");
        assertThat(harness.reading(JobReading.SOURCES_PAUSED)).isEqualTo(0L);
    }

    @Test
    void anEarlyNoticeIsNoTrouble() throws Exception {
        outcomes.put("a", new GranuleFetcher.Early());
        issue("a");

        runFor(3);
        assertThat(tries).hasSize(3);
        assertThat(harness.reading(JobReading.TROUBLE)).isEqualTo("");
    }

    @Test
    void aFetchThatIsWithdrawnWhileItRunsComesToNothing() throws Exception {
        issue("over", "reading");
        harness.processWatermark(++marker);
        workers.work.remove().run();

        withdraw("over", "reading");
        runFor(40);

        assertThat(emitted()).isEmpty();
        assertThat(tries).containsExactly("over", "reading");
        assertThat(chores).containsExactly("discard over");
        assertThat(harness.numKeyedStateEntries()).isZero();
    }

    @Test
    void aCollectionThatHasLeftTheWorkflowWaitsForItsReturn() throws Exception {
        issue("a");
        restore(OCEAN);
        runFor(1);
        assertThat(tries).isEmpty();
        assertThat(harness.reading(JobReading.FETCHES_OPEN)).isEqualTo(0L);

        restore(RAIN);
        runFor(1);
        assertThat(emitted()).containsExactly("a");
    }
}
