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
 * Lets {@link RowCommitter} commit granules as one with their detections and their filters' rejects, though Iceberg
 * commits one table at a time. The commit of the granules names the other files, so any later run can add them, with or
 * without Flink state.
 */
public enum LinkedCommit {
    DETECTIONS(WeirTable.DETECTIONS, "weir.linked-file"),
    REJECTS(WeirTable.REJECTS, "weir.linked-rejects");

    final WeirTable target;

    /** On {@code granules}: the newest file that is owed. On the other table: the newest added. */
    private final String property;

    LinkedCommit(WeirTable target, String property) {
        this.target = target;
        this.property = property;
    }

    /** The property that a commit of granules must set in order to owe the file to {@code other}. */
    Map<String, String> owe(Table other, DataFile file) {
        return Map.of(property, ContentFileParser.toJson(file, other.spec()));
    }

    /** Adds the owed file, unless it has been added. */
    void finish(Table granules, Table other) {
        String link = linkOf(granules);
        owed(granules, other).ifPresent(file -> append(other, file, Map.of(property, link)));
    }

    /** It changes with each commit of granules that owes such a file. */
    public String linkOf(Table table) {
        return table.properties().getOrDefault(property, "");
    }

    /** The file that the newest commit of granules names, unless it has been added. */
    public Optional<DataFile> owed(Table granules, Table other) {
        return Optional.of(linkOf(granules))
                .filter(link -> !link.isEmpty() && !link.equals(linkOf(other)))
                .map(link -> JsonUtil.parse(link, json -> (DataFile) ContentFileParser.fromJson(json, other.specs())));
    }

    static void append(Table table, DataFile file, Map<String, String> links) {
        Transaction transaction = table.newTransaction();
        DataFiles.append(transaction.table(), List.of(file));
        if (!links.isEmpty()) {
            UpdateProperties update = transaction.updateProperties();
            links.forEach(update::set);
            update.commit();
        }
        transaction.commitTransaction();
    }
}
