package dev.weir.job;

import com.google.common.collect.Comparators;
import dev.weir.catalog.CatalogDamageDetector;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.clock.ClockGuard;
import dev.weir.catalog.clock.ClockGuardedFeed;
import dev.weir.catalog.commit.RowCommitter;
import dev.weir.catalog.commit.WorkflowLog;
import dev.weir.catalog.commit.WriterFence;
import dev.weir.catalog.mirror.SiteEnrolment;
import dev.weir.catalog.readback.ReadBackFeed;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.alarm.CommitOutage;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.feed.Feed;
import dev.weir.model.feed.JobReading;
import dev.weir.model.lifecycle.GranuleTracker;
import dev.weir.model.store.BlobStore;
import dev.weir.model.work.Backoff;
import dev.weir.model.work.WorkerThreads;
import dev.weir.services.start.ReferenceClocks;
import dev.weir.storage.spool.OutageNote;
import dev.weir.storage.spool.PackingRecovery;
import dev.weir.storage.spool.StateCleanup;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The feed behind the source "Catalog read-back", polled on that source's own thread. It first takes the catalog over,
 * and then passes each poll on to the read-back. While the catalog is out of reach it goes on trying, so that the job
 * stays up and a metric shows the failures. Once it has the catalog, it records the outage in the ledger.
 */
final class CatalogTakeover implements Feed<ReadBack> {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogTakeover.class);

    /** After a longer pause the job was not running, and those hours are not the catalog's. */
    private static final Duration LONGEST_BETWEEN_TRIES = Duration.ofMinutes(2);

    private final JobParts parts;
    private final byte @Nullable [] position;
    private final BlobStore spool;
    private final OutageNote note;
    private @Nullable Feed<ReadBack> readBack;
    private @Nullable CommitOutage outage;
    private int tries;

    CatalogTakeover(JobParts parts, byte @Nullable [] position) {
        this.parts = parts;
        this.position = position;
        this.spool = parts.stores().spool();
        this.note = new OutageNote(spool);
    }

    @Override
    public Duration poll(Output<ReadBack> out) throws IOException {
        if (readBack != null) {
            return readBack.poll(out);
        }
        String trouble = "";
        try {
            outage = outage != null ? outage : note.read().orElse(null);
            readBack = open();
        } catch (UnrecoverableException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            LOG.warn("Cannot take the catalog over", e);
            outage = note.failed(
                    outage, CatalogDamageDetector.describe(e), parts.clock().instant());
            trouble = "nothing can be committed: " + outage.cause();
        }
        out.report(JobReading.COMMIT_FAILURES, outage == null ? 0L : outage.failures());
        out.report(JobReading.TROUBLE, trouble);
        return readBack == null ? Backoff.STANDARD.after(++tries) : Duration.ZERO;
    }

    @Override
    public void close() throws IOException {
        try (spool) {
            if (readBack != null) {
                readBack.close();
            }
        }
    }

    private Feed<ReadBack> open() throws IOException {
        String site = parts.workflow().site();
        WeirCatalog catalog = WeirCatalog.open(parts.catalog());
        try {
            SiteEnrolment.reserve(site, catalog);
            ClockGuard guard =
                    new ClockGuard(catalog, site, ReferenceClocks.clocksOf(parts.workflow(), parts.catalog()));
            WorkerThreads.sleep(WriterFence.restBeforeTakeover(catalog, Instant.now()), "the job is stopping");
            String token = WriterFence.takeOver(catalog);
            // First, since the rows that it takes in may tell of later workflows than the catalog knows.
            parts.descriptions().catchUp(catalog, spool);
            WorkflowLog.record(
                    catalog, token, site, parts.record(), parts.clock().instant());
            FilterRegistry.of(parts.workflow()).addTo(catalog.load(WeirTable.GRANULES));
            String policy = new GranuleTracker(parts.workflow()).policyId();
            Feed<ReadBack> feed = new ClockGuardedFeed(
                    guard, from -> new ReadBackFeed(catalog, token, policy, from, parts.clock()), position);
            PackingRecovery.run(spool, catalog::catalogedMarkers);
            StateCleanup.run(spool, parts.workflow());
            if (outage != null) {
                Instant now = parts.clock().instant();
                Instant end = Comparators.min(now, outage.last().plus(LONGEST_BETWEEN_TRIES));
                RowCommitter.request(catalog, List.of(outage.endedAt(end)), site, now);
                note.clear();
            }
            return feed;
        } catch (IOException | RuntimeException e) {
            catalog.close();
            throw e;
        }
    }
}
