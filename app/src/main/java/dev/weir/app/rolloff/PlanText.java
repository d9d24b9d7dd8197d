package dev.weir.app.rolloff;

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

    public static void print(DryRun run, PrintWriter out) throws IOException, SQLException {
        List<List<String>> first = new ArrayList<>();
        Plan plan = run.plan((granuleId, due) -> {
            if (first.size() < GRANULES_SHOWN) {
                first.add(List.of(granuleId, Text.time(due.since()), due.reason()));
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
        if (!first.isEmpty()) {
            out.println();
            TablePrinter.print(out, List.of("granule", "due since", "reason"), first, row -> row);
        }
        if (plan.deletions() > first.size()) {
            out.printf(Locale.ROOT, "and %,d more, which --json lists%n", plan.deletions() - first.size());
        }
    }
}
