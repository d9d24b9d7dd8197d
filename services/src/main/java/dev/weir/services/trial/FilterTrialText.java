package dev.weir.services.trial;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.weir.model.units.Sizes;
import dev.weir.model.workflow.FilterNames;
import dev.weir.services.output.TerminalText;
import dev.weir.services.output.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints what a {@link FilterTrial} gave. */
public final class FilterTrialText {
    private static final int ROWS_SHOWN = 50;
    private static final int VALUE_LENGTH = 200;

    private FilterTrialText() {}

    public static void print(FilterTrial.Outcome outcome, PrintWriter out) throws IOException {
        out.println(outcome.filter() + ": " + outcome.status()
                + (outcome.status().equals("skipped") ? ", since its when does not hold" : "")
                + (outcome.fingerprint().isEmpty() ? "" : " (fingerprint " + outcome.fingerprint() + ")"));
        outcome.unreadable().forEach(cause -> out.println("Left out " + TerminalText.printable(cause)));
        new TextTable<>(outcome.columns().entrySet())
                .column(
                        "column",
                        column -> (FilterNames.STANDARD.containsKey(column.getKey()) ? "" : outcome.filter() + ".")
                                + column.getKey())
                .column("value", column -> shown(column.getValue()))
                .printIfAny(out);
        TextTable<Map<String, @Nullable Object>> rows = new TextTable<>(Iterables.limit(outcome.rows(), ROWS_SHOWN));
        for (String name : requireNonNull(Iterables.getFirst(outcome.rows(), Map.<String, Object>of()))
                .keySet()) {
            rows = rows.column(name, row -> shown(row.get(name)));
        }
        rows.printIfAny(out);
        noteMore(outcome.rows(), "rows", out);
        new TextTable<>(Iterables.limit(outcome.detections(), ROWS_SHOWN))
                .column("frame", found -> found.frame())
                .column("time", found -> found.time())
                .column("label", found -> found.object().label())
                .column(
                        "confidence",
                        found -> String.format(
                                Locale.ROOT, "%.2f", found.object().confidence()))
                .printIfAny(out);
        noteMore(outcome.detections(), "detections", out);
        new TextTable<>(outcome.blobs())
                .column("blob", blob -> blob.name())
                .column("size", blob -> Sizes.format(blob.sizeBytes()))
                .column("file", blob -> requireNonNullElse(blob.file(), "not kept; see --out"))
                .printIfAny(out);
    }

    private static void noteMore(List<?> all, String what, PrintWriter out) {
        if (all.size() > ROWS_SHOWN) {
            out.printf(Locale.ROOT, "and %,d more %s, which --json lists%n", all.size() - ROWS_SHOWN, what);
        }
    }

    private static String shown(@Nullable Object value) {
        return Ascii.truncate(String.valueOf(value), VALUE_LENGTH, "...");
    }
}
