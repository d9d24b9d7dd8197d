package dev.weir.app.run;

import dev.weir.model.feed.JobReading;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Sizes;
import dev.weir.services.output.SkippedFiles;
import dev.weir.services.output.TerminalText;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;

/**
 * What a run did.
 *
 * @param alreadyCataloged frames that were read and found to be in the catalog, or among its rejects
 * @param notices granules that were read from messages
 * @param noticesKnown those of them that changed nothing
 * @param operationsWaiting the roll-offs that wait for their time or for approval
 * @param passedOver the files that were not taken for frames, by kind
 * @param blobsInSpool those that the next run will move, free or delete
 */
public record RunSummary(
        double seconds,
        long frames,
        long alreadyCataloged,
        long notices,
        long noticesKnown,
        long granules,
        long rejected,
        Map<String, Long> passedOver,
        long blobsStored,
        long bytesStored,
        long rolledOff,
        long reprocessed,
        long operationsWaiting,
        long filesPending,
        long blobsInSpool) {

    static RunSummary of(ReadingsReporter readings, Duration elapsed) {
        return new RunSummary(
                elapsed.toMillis() / 1000.0,
                readings.total(JobReading.FRAMES_DETECTED),
                readings.total(JobReading.FRAMES_KNOWN),
                readings.total(JobReading.NOTICES_READ),
                readings.total(JobReading.NOTICES_KNOWN),
                readings.total(JobReading.GRANULES_CATALOGED),
                readings.total(JobReading.INPUTS_REJECTED),
                SkippedFiles.byKind(readings::now),
                readings.total(JobReading.BLOBS_STORED),
                readings.total(JobReading.BYTES_STORED),
                readings.total(JobReading.GRANULES_ROLLED_OFF),
                readings.total(JobReading.GRANULES_REPROCESSED),
                readings.now(JobReading.OPERATIONS_WAITING),
                readings.now(JobReading.FILES_PENDING)
                        + readings.now(JobReading.FRAMES_IN_INBOX)
                        + readings.now(JobReading.FETCHES_OPEN),
                readings.now(JobReading.ORDERS_OPEN));
    }

    /** {@code homeOption} completes the commands that it suggests. */
    public void print(PrintWriter out, String homeOption) {
        String read = (frames > 0 ? TerminalText.count(frames, "new frame") + ", " : "")
                + (notices > 0 ? TerminalText.count(notices, "notice") + " read, " : "");
        out.println("In " + Durations.format(Duration.ofSeconds(Math.round(seconds))) + ": " + read
                + TerminalText.count(granules, "granule") + " cataloged, "
                + TerminalText.count(blobsStored, "blob") + " stored (" + Sizes.format(bytesStored) + "), " + rejected
                + " rejected.");
        if (alreadyCataloged > 0) {
            out.println("Known already: " + TerminalText.count(alreadyCataloged, "frame") + ".");
        }
        if (noticesKnown > 0) {
            out.println("Known already: " + TerminalText.count(noticesKnown, "notice") + ".");
        }
        if (rolledOff > 0) {
            out.println("Rolled off: " + TerminalText.count(rolledOff, "granule") + ".");
        }
        if (reprocessed > 0) {
            out.println("Taken up for reprocessing: " + TerminalText.count(reprocessed, "granule")
                    + ". See: weir operations" + homeOption);
        }
        if (operationsWaiting > 0) {
            out.println("Left waiting: " + TerminalText.count(operationsWaiting, "roll-off") + ". See: weir operations"
                    + homeOption);
        }
        long total = passedOver.values().stream().mapToLong(Long::longValue).sum();
        if (total > 0) {
            String kinds = SkippedFiles.describe(passedOver);
            out.println("Passed over: " + TerminalText.count(total, "file") + " (" + kinds + ").");
        }
        if (frames + alreadyCataloged + notices == 0 && passedOver.getOrDefault("not_images", 0L) > 0) {
            out.println(
                    "Weir reads only JPEG and PNG frames, MP4, MKV, AVI and MPEG-TS video, and granule messages in JSON.");
        }
        if (rejected > 0) {
            out.println("For the causes of the rejects: weir rejects list" + homeOption);
        }
        if (filesPending > 0 || blobsInSpool > 0) {
            out.println("Left for the next run: " + TerminalText.count(filesPending, "input") + " to catalog, "
                    + TerminalText.count(blobsInSpool, "blob") + " to move or delete.");
        }
    }
}
