package dev.weir.catalog.sql;

import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** Reads DuckDB's rows as Iceberg's records, so that the classes that convert a table's rows serve for a query's too. */
final class QueryRecords {
    private QueryRecords() {}

    /** Writes each row over {@code record}, and then calls {@code filled} with the row's first column, which is a number. */
    static void read(Connection connection, String query, Record record, LongConsumer filled) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<Types.NestedField> fields = new ArrayList<>();
            for (int i = 2; i <= rows.getMetaData().getColumnCount(); i++) {
                fields.add(record.struct().field(rows.getMetaData().getColumnLabel(i)));
            }
            while (rows.next()) {
                int column = 2;
                for (Types.NestedField field : fields) {
                    record.setField(field.name(), valueOf(field.type(), rows.getObject(column++)));
                }
                filled.accept(rows.getLong(1));
            }
        }
    }

    private static @Nullable Object valueOf(Type type, @Nullable Object value) throws SQLException {
        if (value instanceof Array array) {
            List<@Nullable Object> list = new ArrayList<>();
            for (Object element : (Object[]) array.getArray()) {
                list.add(valueOf(type.asListType().elementType(), element));
            }
            return list;
        }
        if (!(value instanceof DuckDBStruct struct)) {
            return value;
        }
        Record record = GenericRecord.create(type.asStructType());
        for (Map.Entry<String, Object> field : struct.getMap().entrySet()) {
            record.setField(field.getKey(), valueOf(type.asStructType().fieldType(field.getKey()), field.getValue()));
        }
        return record;
    }
}
