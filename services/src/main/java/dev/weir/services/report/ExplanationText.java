package dev.weir.services.report;

import com.google.common.base.Ascii;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.units.Sizes;
import dev.weir.services.output.TerminalText;
import dev.weir.services.output.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints an {@link Explanation} for {@code weir explain}. */
public final class ExplanationText {
    private ExplanationText() {}

    public static void print(Explanation explanation, PrintWriter out) throws IOException {
        head(explanation).forEach(line -> out.println(TerminalText.printable(line)));
        if (explanation.revisions().size() > 1) {
            new TextTable<>(explanation.revisions())
                    .column("revision", each -> each.revision())
                    .column("state", each -> each.state())
                    .column("received_at", each -> TerminalText.time(each.receivedAt()))
                    .printIfAny(out);
        }
        new TextTable<>(explanation.timeline())
                .column("time", step -> step.time().truncatedTo(ChronoUnit.MILLIS))
                .column("event", step -> step.event())
                .column("detail", step -> step.detail())
                .printIfAny(out);
        new TextTable<>(explanation.results())
                .column("filter", result -> result.filterId())
                .column("status", result -> result.status())
                .column("fingerprint", result -> result.fingerprint())
                .column("rows", result -> result.rowCount())
                .column("columns", result -> Ascii.truncate(result.columnValues(), 100, "..."))
                .printIfAny(out);
        new TextTable<>(explanation.blobs())
                .column("blob", blob -> blob.blob())
                .column("size", blob -> Sizes.format(blob.sizeBytes()))
                .column("tier", blob -> blob.tier())
                .column("where", blob -> where(blob, explanation))
                .printIfAny(out);
        new TextTable<>(explanation.files())
                .column("file", file -> file.name())
                .column("size", file -> file.sizeBytes() == null ? "unknown" : Sizes.format(file.sizeBytes()))
                .column("at the provider", file -> String.join(" ", file.uris()))
                .printIfAny(out);
        out.println();
        out.println("Next: " + TerminalText.printable(explanation.next()));
    }

    private static String where(Explanation.BlobPlace blob, Explanation explanation) {
        if (blob.uri() == null) {
            boolean inATier = explanation.blobs().stream()
                    .anyMatch(other -> other.blob().equals(blob.blob()) && other.uri() != null);
            boolean shed = explanation.granule().state().equals("in_input")
                    && SpoolLayout.mayHaveRecipe(SpoolLayout.blob("", blob.blob()));
            return (inATier ? "" : shed ? "in the input folder: " : "in the spool: ") + blob.waits();
        }
        return blob.uri()
                + (blob.transform() == null ? "" : " (reduced: " + blob.transform() + ")")
                + (blob.leaseExpiresAt() == null
                        ? ""
                        : " (leased until " + TerminalText.time(blob.leaseExpiresAt()) + ")");
    }

    private static List<String> head(Explanation explanation) {
        Explanation.Subject granule = explanation.granule();
        List<String> head = new ArrayList<>();
        head.add(granule.granuleId() + " of " + granule.collection() + "/" + granule.version()
                + (granule.revision() == null ? "" : ", revision " + granule.revision()) + ": "
                + granule.state().replace('_', ' ') + (granule.tier() == null ? "" : " in " + granule.tier()));
        if (granule.frameCount() != null) {
            head.add(String.format(
                    Locale.ROOT,
                    "Camera %s, %s%s",
                    granule.camera(),
                    TerminalText.count(granule.frameCount(), "frame"),
                    granule.humanPercent() == null
                            ? ""
                            : ", a person in " + TerminalText.percent(granule.humanPercent()) + " of them"));
        }
        if (Boolean.TRUE.equals(granule.clockSuspect())) {
            head.add("The camera's clock looks wrong");
        }
        if (!granule.flags().isEmpty()) {
            head.add("Flagged as " + String.join(", ", granule.flags()).replace('_', ' '));
        }
        if (granule.source() != null) {
            head.add("Announced in " + granule.source());
        }
        if (granule.priority() != null) {
            head.add("Priority " + granule.priority() + ", by " + granule.route());
        }
        for (Explanation.Hold hold : explanation.holds()) {
            head.add("Held by " + hold.actor() + " since " + TerminalText.time(hold.heldAt())
                    + (hold.reason() == null ? "" : ": " + hold.reason()));
        }
        if (granule.state().equals("in_input")) {
            head.add("The spool was short, so its input files are its only copy; keep them");
        }
        if (granule.reduced()) {
            head.add("Only a reduced version is left; the original is gone");
        }
        for (Explanation.Request request : explanation.requests()) {
            String whose = request.tier() + " by " + request.actor() + ", with " + request.kind() + " "
                    + request.operationId();
            if (request.pins()) {
                head.add("Pinned in " + whose);
            } else if (request.kind().equals("populate")) {
                head.add("Leased in " + whose
                        + (request.expiresAt() == null ? "" : ", until " + TerminalText.time(request.expiresAt())));
            }
        }
        for (Explanation.PendingNotice notice : explanation.pendingNotices()) {
            head.add("A notice is pending since " + TerminalText.time(notice.notifiedAt()) + ", from "
                    + notice.source());
        }
        return head;
    }
}
