package dev.weir.app.rolloff;

import dev.weir.app.operation.DeletionPauses;
import dev.weir.app.output.TablePrinter;
import dev.weir.app.output.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A dry run, for people. */
public final class PlanText {
    private static final int GRANULES_SHOWN = 10;

    private PlanText() {}

    public static void print(Preview preview, PrintWriter out) throws IOException, SQLException {
        String warning = preview.agreement().message();
        DryRun ofFile = preview.ofFile();
        DryRun ofRunning = preview.ofRunning();
        if (warning != null) {
            out.println(Text.printable(warning));
            out.println();
        }
        if (ofRunning != null) {
            out.println("By the RUNNING workflow, which is the one in force:");
            print(ofRunning, out);
        }
        if (ofFile == null) {
            return;
        }
        if (ofRunning != null) {
            out.println();
            out.println("By the file, once the job has started with it:");
        } else if (!preview.agreement().differences().isEmpty()) {
            out.println(
                    preview.runsCollection()
                            ? "Both have the same rules for what is deleted or reduced:"
                            : "The running workflow lacks this collection. By the file, once the job has started with it:");
        }
        print(ofFile, out);
    }

    private static void print(DryRun run, PrintWriter out) throws IOException, SQLException {
        List<List<String>> first = new ArrayList<>();
        List<List<String>> firstReduced = new ArrayList<>();
        Plan plan = run.plan((granuleId, due) -> {
            List<List<String>> shown = due.reduction() == null ? first : firstReduced;
            if (shown.size() < GRANULES_SHOWN) {
                shown.add(List.of(granuleId, Text.time(due.since()), due.reason()));
            }
        });
        Plan.Kept kept = plan.kept();
        out.println(Text.printable("As of " + Text.time(run.at()) + ", " + Text.count(plan.deletions(), "granule")
                + " of " + run.collection().id() + " would roll off."));
        plan.byRule().forEach((rule, count) -> out.printf(Locale.ROOT, "  %s: %,d%n", rule, count));
        out.printf(
                Locale.ROOT,
                "%,d would stay: %,d not due, %,d held, %,d leased, %,d in the spool, %,d without the date that a rule needs.%n",
                kept.total(),
                kept.notDue(),
                kept.held(),
                kept.leased(),
                kept.spooled(),
                kept.undated());
        DeletionPauses.sentences(run.sql()).forEach(pause -> out.println(Text.printable(pause)));
        if (plan.identified() > 0) {
            out.printf(Locale.ROOT, "An execution has identified %,d of them already.%n", plan.identified());
        }
        if (plan.brake() != null) {
            out.println("The brake would ask for approval: " + plan.brake() + ".");
        }
        if (plan.doubtful() > 0) {
            out.println(Text.count(plan.doubtful(), "granule")
                    + " would wait for approval, since fewer of the invalidating collection have their times.");
        }
        list(first, plan.deletions(), out);
        if (Judge.reduces(run.workflow(), run.collection())) {
            out.println();
            print(plan.transforms(), out);
            list(firstReduced, plan.transforms().count(), out);
        }
    }

    private static void print(Plan.Transforms transforms, PrintWriter out) {
        out.println(Text.count(transforms.count(), "granule")
                + " would be reduced by a transform, and what they replace deleted.");
        if (transforms.held() + transforms.leased() > 0) {
            out.printf(
                    Locale.ROOT,
                    "Of those that are due for one, %,d are held and %,d leased, and stay as they are.%n",
                    transforms.held(),
                    transforms.leased());
        }
        if (transforms.identified() > 0) {
            out.printf(Locale.ROOT, "An execution has identified %,d of them already.%n", transforms.identified());
        }
        if (transforms.brake() != null) {
            out.println("The brake would ask for approval: " + Text.printable(transforms.brake()) + ".");
        }
    }

    private static void list(List<List<String>> first, long all, PrintWriter out) throws IOException {
        if (!first.isEmpty()) {
            out.println();
            TablePrinter.print(out, List.of("granule", "due since", "reason"), first, row -> row);
        }
        if (all > first.size()) {
            out.printf(Locale.ROOT, "and %,d more, which --json lists%n", all - first.size());
        }
    }
}
