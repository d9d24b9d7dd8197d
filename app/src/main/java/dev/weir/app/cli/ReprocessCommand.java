package dev.weir.app.cli;

import static dev.weir.services.output.TerminalText.count;

import dev.weir.services.RequestFailure;
import dev.weir.services.operation.ReprocessService;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code weir reprocess}, which asks through {@link ReprocessService}. */
@Command(name = "reprocess", description = "Runs filters again on stored granules, or applies the routes anew.")
final class ReprocessCommand extends PlacementCommand {
    @Option(
            names = "--filter",
            paramLabel = "ID",
            split = ",",
            description = "Run this filter, and all that come after it. May be given several times.")
    private List<String> filters = new ArrayList<>();

    @Option(
            names = "--stale",
            description =
                    "Only where a result is missing, or was made by other code, options or models. It needs no selection and no --filter.")
    private boolean stale;

    @Option(
            names = "--reroute",
            description = "Apply the workflow's routes anew, which may move granules to another tier.")
    private boolean reroute;

    @Override
    void run() throws Exception {
        if (filters.isEmpty() && !stale && !reroute) {
            throw RequestFailure.usage("Give --filter ID, --stale or --reroute.");
        }
        ReprocessService.Requested requested = session()
                .reprocess(
                        stale ? granules.selectionOrAll() : granules.selection(),
                        new ReprocessService.Wish(filters, stale, reroute));
        if (requested.withoutFilter() > 0) {
            note("Left out " + count(requested.withoutFilter(), "granule")
                    + " with no such filter, or with no stored files.");
        }
        String id = requested.operationId();
        if (id == null) {
            print(requested, "Nothing is stale among " + count(requested.upToDate(), "granule") + ".");
            return;
        }
        announce("Asked to reprocess " + count(requested.granules(), "granule") + ", as operation " + id + "."
                + (requested.upToDate() == 0
                        ? ""
                        : " Up to date already: " + count(requested.upToDate(), "granule") + "."));
        finish(requested, id);
    }
}
