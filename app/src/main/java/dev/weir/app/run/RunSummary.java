package dev.weir.app.run;

import dev.weir.app.output.Text;
import dev.weir.model.feed.Reading;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Sizes;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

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
        Map<String, Long> passedOver = new LinkedHashMap<>();
        passedOver.put("hidden", readings.now(Reading.FILES_HIDDEN));
        passedOver.put("temporary", readings.now(Reading.FILES_TEMPORARY));
        passedOver.put("not_images", readings.now(Reading.FILES_NOT_IMAGES));
        passedOver.put("symbolic_links", readings.now(Reading.FILES_LINKED));
        passedOver.put("unreadable_folders", readings.now(Reading.FOLDERS_UNREADABLE));
        return new RunSummary(
                elapsed.toMillis() / 1000.0,
                readings.total(Reading.FRAMES_DETECTED),
                readings.total(Reading.FRAMES_KNOWN),
                readings.total(Reading.GRANULES_CATALOGED),
                readings.total(Reading.INPUTS_REJECTED),
                passedOver,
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
            String kinds = passedOver.entrySet().stream()
                    .filter(kind -> kind.getValue() > 0)
                    .map(kind -> kind.getKey().replace('_', ' ') + ": " + kind.getValue())
                    .collect(Collectors.joining(", "));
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
