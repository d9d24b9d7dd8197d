package dev.weir.app.cli;

import static dev.weir.services.output.TerminalText.count;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.model.units.Sizes;
import dev.weir.services.RequestFailure;
import dev.weir.services.delivery.FileDelivery;
import dev.weir.services.operation.Operation;
import dev.weir.services.operation.OperationFollower;
import dev.weir.services.operation.ReferencedGranule;
import dev.weir.services.output.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base of {@code populate}, {@code move} and {@code reprocess}, which ask the job for something for each granule and can wait for it. */
abstract class PlacementCommand extends CatalogReadingCommand {
    /** What {@code --json} prints after a wait. */
    record Ended(
            @JsonUnwrapped Object request,
            String status,
            @Nullable String reason,
            @JsonInclude(JsonInclude.Include.NON_NULL) FileDelivery.@Nullable Summary delivery) {}

    @Mixin
    SelectionOptions granules = new SelectionOptions();

    @Option(names = "--wait", description = "Show progress until it has ended. Ctrl-C leaves the request standing.")
    boolean waits;

    private String lastLine = "";

    final void noteReferenced(Iterable<ReferencedGranule> referenced, long count) {
        if (count > 0) {
            note("Left out " + count(count, "referenced granule") + ", whose files are at the provider:");
            ReferencedGranule.describe(referenced, count).forEach(this::note);
        }
    }

    /** Says the id at once, so that the user has it even if the wait is stopped. */
    final void announce(String sentence) {
        if (!json) {
            say(sentence);
            out().flush();
        } else if (waits) {
            note(sentence);
        }
    }

    /** A line whenever there is something new to say. */
    final void show(OperationFollower.Progress progress) throws IOException {
        Operation operation = progress.operation();
        List<String> parts = new ArrayList<>();
        parts.add(String.format(
                Locale.ROOT,
                "%,d of %s %s, %s of %s",
                operation.fulfilled(),
                count(requireNonNull(operation.requested()), "granule"),
                operation.reprocesses() ? "reprocessed" : "in " + operation.tier(),
                Sizes.format(progress.bytesDone()),
                Sizes.format(progress.sizeBytes())));
        parts.addAll(progress.delays());
        if (operation.open() && !progress.atSites() && jobIsStopped()) {
            parts.add("no job is running in this home, so the request waits for the next weir run");
        }
        String line = String.join("; ", parts);
        if (!line.equals(lastLine)) {
            lastLine = line;
            note(line);
        }
    }

    /** Follows the operation to its end with {@code --wait}, and otherwise leaves it to the job. */
    final void finish(Object request, String operationId) throws Exception {
        if (waits) {
            conclude(request, follower().untilEnded(operationId, (progress, changed) -> show(progress)), null);
        } else {
            print(request, () -> {});
            noteIfNoJob();
        }
    }

    final void conclude(Object request, Operation operation, FileDelivery.@Nullable Summary delivery)
            throws IOException {
        if (json) {
            Json.print(new Ended(request, operation.status(), operation.reason(), delivery), out());
        }
        if (!operation.status().equals("succeeded")) {
            throw RequestFailure.failed("The " + operation.title()
                    + (operation.status().equals("failed") ? " failed: " : " was cancelled with ") + operation.reason()
                    + ". For each granule: weir operations " + operation.operationId() + homeOption());
        }
    }
}
