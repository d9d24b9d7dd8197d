package dev.weir.catalog.sql;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.LedgerRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ReprocessTerms;
import dev.weir.model.reprocess.ReprocessQueue;
import dev.weir.model.reprocess.ReprocessTask;
import dev.weir.model.vision.Detection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;

/** Answers the job's questions about reprocessing from the catalog, with a new look at it for each. One thread uses it. */
public final class ReprocessQuery implements ReprocessQueue {
    private static final String REVISION = SqlText.KEY + ", revision";

    /** The sites that mirror into this catalog reprocess their own granules. */
    private static final String OPEN = """
            FROM requests
            ANTI JOIN (FROM granules SEMI JOIN sites USING (site)) AS mirrored USING (%s)
            WHERE kind = 'reprocess' AND stands AND fulfilled_at IS NULL
            """.formatted(REVISION);

    private static final int BATCH_BYTES = 16_000_000;

    /** About what one takes on the heap. */
    private static final int DETECTION_BYTES = 300;

    private final WeirCatalog catalog;

    public ReprocessQuery(CatalogSettings settings) {
        catalog = WeirCatalog.open(settings);
    }

    @Override
    public List<String> openOperations() throws IOException {
        return ask((database, sql) -> SqlText.texts(
                sql, "SELECT operation_id " + OPEN + " GROUP BY ALL ORDER BY min(requested_at), operation_id"));
    }

    @Override
    public List<ReprocessTask> next(String operationId, String after, int limit) throws IOException {
        return ask((database, sql) -> {
            // The place sorts as text by camera and time. The offset keeps a time before 1970 positive.
            SqlText.execute(
                    sql, """
                    CREATE TEMP TABLE batch AS
                    SELECT row_number() OVER (ORDER BY place) AS n, *
                    FROM (SELECT %1$s, terms,
                                 concat_ws('/', hex(collection), hex(version), hex(coalesce(camera, '')),
                                           lpad((epoch_ms(coalesce(begin_time, received_at)) + 1e17::BIGINT)::VARCHAR, 19, '0'),
                                           hex(granule_id), revision) AS place
                          FROM (SELECT %1$s, terms %2$s AND operation_id = %3$s) JOIN granules USING (%1$s)
                          WHERE place > %4$s ORDER BY place LIMIT %5$d)
                    """.formatted(REVISION, OPEN, SqlText.literal(operationId), SqlText.literal(after), limit));
            cutToWeight(sql);
            database.prepareFor("detections");
            GranuleScope.to(sql, database.views(), "FROM batch", true);
            return tasks(sql);
        });
    }

    @Override
    public void close() throws IOException {
        catalog.close();
    }

    /** Shortens the batch until its results and detections fit the heap. Its first granule always stays. */
    private static void cutToWeight(Connection sql) throws SQLException {
        String ours = " JOIN (SELECT n, %1$s FROM batch) USING (%1$s)".formatted(REVISION);
        SqlText.execute(sql, """
     DELETE FROM batch WHERE n IN (
       SELECT n
       FROM (SELECT n, filter_results, counts %s
             UNION ALL
             SELECT n, reprocessing.filter_results, reprocessing.counts %s)
       GROUP BY n
       QUALIFY sum(sum(coalesce(list_sum([strlen(r.column_values) + strlen(r.row_values) FOR r IN filter_results]), 0)
                       + %d * coalesce(list_sum(map_values(counts)), 0)))
               OVER (ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) > %d)
     """.formatted(
                        GranuleScope.from(sql, "granules", ours),
                        GranuleScope.from(sql, "ledger", ours + " WHERE event = 'reprocessed'"),
                        DETECTION_BYTES,
                        BATCH_BYTES));
    }

    private static List<ReprocessTask> tasks(Connection sql) throws SQLException {
        String ours = " JOIN (SELECT n, %1$s FROM batch) USING (%1$s)".formatted(REVISION);
        Map<Long, RoutedGranule> granules = new TreeMap<>();
        Record granule = GenericRecord.create(WeirTable.GRANULES.schema());
        QueryRecords.read(
                sql,
                "SELECT n, granules.* FROM granules" + ours,
                granule,
                n -> granules.put(n, GranuleRows.read(granule)));

        ListMultimap<Long, LedgerEvent> events = ArrayListMultimap.create();
        Record event = GenericRecord.create(WeirTable.LEDGER.schema());
        QueryRecords.read(
                sql,
                "SELECT n, ledger.* FROM ledger JOIN (SELECT n, %1$s FROM batch) USING (%1$s) WHERE revision IS NOT NULL AND notice IS NULL"
                        .formatted(SqlText.KEY),
                event,
                n -> events.put(n, LedgerRows.read(event)));

        // Detections are written at one instant with their granule or their reprocessing, which leads to their files.
        List<String> commits = Lists.transform(
                SqlText.times(
                        sql,
                        "SELECT epoch_us(written_at) FROM granules UNION SELECT epoch_us(written_at) FROM reprocessings"),
                SqlText::literal);
        ListMultimap<Long, Detection> detections = ArrayListMultimap.create();
        Record detection = GenericRecord.create(WeirTable.DETECTIONS.schema());
        QueryRecords.read(
                sql,
                "SELECT n, detections.* FROM detections%s WHERE written_at IN (NULL%s) ORDER BY frame_time, confidence DESC"
                        .formatted(
                                ours, commits.stream().map(time -> ", " + time).collect(Collectors.joining())),
                detection,
                n -> detections.put(n, GranuleRows.readDetection(detection)));

        List<String> places = SqlText.texts(sql, "SELECT place FROM batch ORDER BY n");
        List<String> terms = SqlText.texts(sql, "SELECT coalesce(terms, '') FROM batch ORDER BY n");
        List<ReprocessTask> tasks = new ArrayList<>();
        granules.forEach((n, row) -> tasks.add(ReprocessTask.of(
                places.get(n.intValue() - 1),
                ReprocessTerms.parse(terms.get(n.intValue() - 1)),
                row,
                events.get(n),
                detections.get(n))));
        return tasks;
    }

    private interface Question<T> {
        T ask(QueryDatabase database, Connection sql) throws SQLException;
    }

    private <T> T ask(Question<T> question) throws IOException {
        try (QueryDatabase database = QueryDatabase.open(catalog, ViewPublisher.MODEST);
                Connection sql = database.connect()) {
            database.prepareFor("granules ledger rejects requests sites");
            return question.ask(database, sql);
        } catch (SQLException e) {
            throw new IOException("cannot read what is to be reprocessed: " + e.getMessage(), e);
        }
    }
}
