package dev.weir.catalog.commit;

import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.JsonUtil;

/**
 * Commits granules and their detections as one, though Iceberg commits one table at a time. The commit of the granules
 * names the file of detections, so any later run can add that file, with or without Flink state.
 */
final class LinkedCommit {
    /** On {@code granules}: the newest file of detections that is owed. On {@code detections}: the newest added. */
    private static final String LINKED_FILE = "weir.linked-file";

    private LinkedCommit() {}

    static void begin(Table granules, DataFile granuleFile, Table detections, DataFile detectionFile) {
        append(granules, granuleFile, ContentFileParser.toJson(detectionFile, detections.spec()));
    }

    /** Adds the owed file, unless it has been added. */
    static void finish(Table granules, Table detections) {
        String owed = granules.properties().get(LINKED_FILE);
        if (owed != null && !owed.equals(detections.properties().get(LINKED_FILE))) {
            DataFile file =
                    JsonUtil.parse(owed, json -> (DataFile) ContentFileParser.fromJson(json, detections.specs()));
            append(detections, file, owed);
        }
    }

    private static void append(Table table, DataFile file, String link) {
        Transaction transaction = table.newTransaction();
        transaction.newAppend().appendFile(file).commit();
        transaction.updateProperties().set(LINKED_FILE, link).commit();
        transaction.commitTransaction();
    }
}
