package dev.weir.operators.reprocess;

import com.google.common.util.concurrent.RateLimiter;
import dev.weir.filters.reprocess.StoredBlobs;
import dev.weir.model.alarm.HealthReport;
import dev.weir.model.work.WorkerThreads;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds reprocessing's reads to the bandwidth of each tier's link, and back while the spool has blobs for a limited link. Threads may share it. */
final class LinkShare implements StoredBlobs.Pacing {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Workflow workflow;
    private final Runnable progress;
    private final Map<String, RateLimiter> rates = new ConcurrentHashMap<>();
    private final Map<String, Boolean> busy = new ConcurrentHashMap<>();

    LinkShare(Workflow workflow, Runnable progress) {
        this.workflow = workflow;
        this.progress = progress;
    }

    /** Blobs that wait for a tier which is down, or for a disk, do not use the link. */
    void read(HealthReport.Link link) {
        busy.put(link.name(), link.spooledBytes() > 0 && link.blockage().isEmpty());
    }

    @Override
    public void before(String tier, int bytes) throws IOException {
        progress.run();
        String link = workflow.tier(tier).map(TierSpec::link).orElse("");
        Long rate = workflow.bytesPerSecond(link).orElse(null);
        if (rate != null) {
            while (busy.getOrDefault(link, false)) {
                WorkerThreads.sleep(PAUSE, "the job is stopping");
            }
            rates.computeIfAbsent(link, first -> RateLimiter.create((double) rate))
                    .acquire(bytes);
        }
    }
}
