package dev.weir.catalog.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.naming.HashedKeySet;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** The keys of a table's rows, which let a recovery or a mirror add another copy's rows without adding any twice. */
public record KnownRows(WeirTable which, HashedKeySet keys) {
    private static final ImmutableList<String> GRANULE =
            ImmutableList.of("collection", "version", "granule_id", "revision");

    /** Reads only the columns that tell rows apart, and {@code site}. */
    public static KnownRows in(WeirTable which, Table table, Predicate<Record> counts) throws IOException {
        HashedKeySet.Builder keys = new HashedKeySet.Builder();
        Schema columns = table.schema().select(Lists.newArrayList(Iterables.concat(columnsOf(which), List.of("site"))));
        DataFiles.forEachRow(table, columns, row -> {
            if (counts.test(row)) {
                keys.add(keyOf(which, row));
            }
        });
        return new KnownRows(which, keys.build());
    }

    public boolean has(Record row) {
        return !keys.isEmpty() && keys.contains(keyOf(which, row));
    }

    /** Returns the key of the revision that a row is about, for any table but {@code rejects}. */
    public static String granuleOf(Record row) {
        return keyOf(WeirTable.GRANULES, row);
    }

    private static String keyOf(WeirTable which, Record row) {
        StringBuilder key = new StringBuilder();
        columnsOf(which).forEach(column -> key.append(row.getField(column)).append('\0'));
        return key.toString();
    }

    /** The detections of one run on a granule are committed together, so a table has all of them or none. */
    private static List<String> columnsOf(WeirTable which) {
        return switch (which) {
            case GRANULES -> GRANULE;
            case DETECTIONS -> List.of("collection", "version", "granule_id", "revision", "result_id");
            case LEDGER -> List.of("event_id", "event_time");
            case REJECTS -> List.of("collection", "version", "input_id", "attempt", "rejected_at");
        };
    }
}
