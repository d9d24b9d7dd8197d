package dev.weir.app.cli;

import dev.weir.services.select.CollectionName;
import dev.weir.services.select.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments with which commands such as {@code hold} and {@code delete} select granules. */
final class SelectionOptions {
    @Parameters(paramLabel = "GRANULE", description = "Granule ids, in full.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--collection", paramLabel = "NAME[/VERSION]", description = "Only granules of this collection.")
    private String collection = "";

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "In place of ids: an SQL condition on live_granules.")
    private @Nullable String where;

    /** The same, where no ids and no condition stand for all granules. */
    Selection selectionOrAll() {
        return ids.isEmpty() && where == null
                ? new Selection(ids, new CollectionName(collection), "true")
                : selection();
    }

    Selection selection() {
        return new Selection(ids, new CollectionName(collection), where);
    }
}
