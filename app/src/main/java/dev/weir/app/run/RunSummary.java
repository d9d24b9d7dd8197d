package dev.weir.app.run;

import dev.weir.app.output.PassedOver;
import dev.weir.app.output.Text;
import dev.weir.model.feed.Reading;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Sizes;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;

/**
 * What a run did.
 *
 * @param alreadyCataloged frames that were read and found to be in the catalog, or among its rejects
 * @param passedOver the files that were not taken for frames, by kind
 * @param blobsInSpool those that the next run will move or free
 */
public record RunSummary(
        double seconds,
        long frames,
        long alreadyCataloged,
        long granules,
        long rejected,
        Map<String, Long> passedOver,
        long blobsStored,
        long bytesStored,
        long filesPending,
        long blobsInSpool) {

    static RunSummary of(JobReadings readings, Duration elapsed) {
        return new RunSummary(
                elapsed.toMillis() / 1000.0,
                readings.total(Reading.FRAMES_DETECTED),
                readings.total(Reading.FRAMES_KNOWN),
                readings.total(Reading.GRANULES_CATALOGED),
                readings.total(Reading.INPUTS_REJECTED),
                PassedOver.byKind(readings::now),
                readings.total(Reading.BLOBS_STORED),
                readings.total(Reading.BYTES_STORED),
                readings.now(Reading.FILES_PENDING) + readings.now(Reading.FRAMES_IN_INBOX),
                readings.now(Reading.ORDERS_OPEN));
    }

    /** {@code homeOption} completes the commands that it suggests. */
    public void print(PrintWriter out, String homeOption) {
        out.println("In " + Durations.format(Duration.ofSeconds(Math.round(seconds))) + ": "
                + Text.count(frames, "new frame") + ", " + Text.count(granules, "granule") + " cataloged, "
                + Text.count(blobsStored, "blob") + " stored (" + Sizes.format(bytesStored) + "), " + rejected
                + " rejected.");
        if (alreadyCataloged > 0) {
            out.println("Known already: " + Text.count(alreadyCataloged, "frame") + ".");
        }
        long total = passedOver.values().stream().mapToLong(Long::longValue).sum();
        if (total > 0) {
            String kinds = PassedOver.describe(passedOver);
            out.println("Passed over: " + Text.count(total, "file") + " (" + kinds + ").");
        }
        if (frames + alreadyCataloged == 0 && passedOver.getOrDefault("not_images", 0L) > 0) {
            out.println("Weir reads only JPEG and PNG frames.");
        }
        if (rejected > 0) {
            out.println("For the causes of the rejects: weir rejects list" + homeOption);
        }
        if (filesPending > 0 || blobsInSpool > 0) {
            out.println("Left for the next run: " + Text.count(filesPending, "frame") + " to catalog, "
                    + Text.count(blobsInSpool, "blob") + " in the spool.");
        }
    }
}
