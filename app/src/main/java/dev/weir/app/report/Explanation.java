package dev.weir.app.report;

import dev.weir.app.output.TablePrinter;
import dev.weir.app.output.Text;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code weir explain} says of a granule. */
public record Explanation(Subject granule, List<Step> timeline, List<BlobPlace> blobs, String next) {
    /** The granule itself. {@code route} says why it got its priority. */
    public record Subject(
            String collection,
            String version,
            String granuleId,
            int revision,
            @Nullable String camera,
            @Nullable Integer frameCount,
            @Nullable Double humanPercent,
            @Nullable Boolean clockSuspect,
            int priority,
            String route,
            String state,
            @Nullable String tier) {}

    /** One thing that happened to it. */
    public record Step(Instant time, String event, String detail) {}

    /** Where a blob is: at {@code uri}, or in the spool for the reason {@code waits}. */
    public record BlobPlace(
            String blob,
            String kind,
            long sizeBytes,
            String tier,
            @Nullable String uri,
            @Nullable String waits) {}

    public void print(PrintWriter out) throws IOException {
        List<String> head = new ArrayList<>();
        head.add(granule.granuleId() + " of " + granule.collection() + "/" + granule.version() + ", revision "
                + granule.revision() + ": " + granule.state()
                + (granule.tier() == null ? "" : " in " + granule.tier()));
        if (granule.frameCount() != null) {
            head.add(String.format(
                    Locale.ROOT,
                    "Camera %s, %s, a person in %.0f%% of them",
                    granule.camera(),
                    Text.count(granule.frameCount(), "frame"),
                    granule.humanPercent()));
        }
        if (Boolean.TRUE.equals(granule.clockSuspect())) {
            head.add("The camera's clock looks wrong");
        }
        head.add("Priority " + granule.priority() + ", by " + granule.route());
        head.forEach(line -> out.println(Text.printable(line)));
        out.println();
        TablePrinter.print(
                out,
                List.of("time", "event", "detail"),
                timeline,
                step -> List.of(step.time().truncatedTo(ChronoUnit.MILLIS), step.event(), step.detail()));
        out.println();
        TablePrinter.print(
                out,
                List.of("blob", "size", "tier", "where"),
                blobs,
                blob -> List.of(
                        blob.blob(),
                        Sizes.format(blob.sizeBytes()),
                        blob.tier(),
                        blob.uri() == null ? "in the spool: " + blob.waits() : blob.uri()));
        out.println();
        out.println("Next: " + Text.printable(next));
    }
}
