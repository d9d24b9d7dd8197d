package dev.weir.catalog.commit;

import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.WeirTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.util.JsonUtil;

/**
 * Lets {@link RowCommitter} commit results as one with the rows that go with them, though Iceberg commits one table at a
 * time. The commit to the source table names a file for the target table, so any later run can add that, with or without
 * Flink state. A link holds one file, so only one committer may use it.
 */
public enum LinkedCommit {
    DETECTIONS(WeirTable.GRANULES, WeirTable.DETECTIONS, "weir.linked-file"),
    REJECTS(WeirTable.GRANULES, WeirTable.REJECTS, "weir.linked-rejects"),
    REPROCESSING_REJECTS(WeirTable.LEDGER, WeirTable.REJECTS, "weir.linked-reprocessing-rejects");

    public final WeirTable source;
    public final WeirTable target;

    /** On the source: the newest file that is owed. On the target: the newest added. */
    private final String property;

    LinkedCommit(WeirTable source, WeirTable target, String property) {
        this.source = source;
        this.target = target;
        this.property = property;
    }

    /** The property that a commit to the source must set in order to owe the file to the target. */
    Map<String, String> owe(Table targetTable, DataFile file) {
        return Map.of(property, ContentFileParser.toJson(file, targetTable.spec()));
    }

    /** Adds the owed file, unless it has been added. */
    void finish(Table sourceTable, Table targetTable) {
        String link = linkOf(sourceTable);
        owed(sourceTable, targetTable).ifPresent(file -> append(targetTable, file, Map.of(property, link)));
    }

    /** It changes on the source with each file that is owed, and on the target with each that is added. */
    public String linkOf(Table table) {
        return table.properties().getOrDefault(property, "");
    }

    /** The file that the source names, unless it has been added. */
    public Optional<DataFile> owed(Table sourceTable, Table targetTable) {
        return Optional.of(linkOf(sourceTable))
                .filter(link -> !link.isEmpty() && !link.equals(linkOf(targetTable)))
                .map(link ->
                        JsonUtil.parse(link, json -> (DataFile) ContentFileParser.fromJson(json, targetTable.specs())));
    }

    static void append(Table table, DataFile file, Map<String, String> links) {
        if (links.isEmpty()) {
            DataFiles.append(table, List.of(file));
            return;
        }
        Transaction transaction = table.newTransaction();
        DataFiles.append(transaction.table(), List.of(file));
        UpdateProperties update = transaction.updateProperties();
        links.forEach(update::set);
        update.commit();
        transaction.commitTransaction();
    }
}
