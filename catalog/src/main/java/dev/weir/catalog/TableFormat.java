package dev.weir.catalog;

import dev.weir.model.catalog.UnrecoverableException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The format of Weir's tables, and the migration of older ones. A migration adds columns and rewrites no data file, so
 * a column is null in the rows that are older than it. A release refuses tables of a later format than its own.
 */
public final class TableFormat {
    static final String PROPERTY = "weir.format-version";
    static final int CURRENT = 3;

    private static final int TRIES = 20;

    private TableFormat() {}

    /** Whether the table, which must be Weir's, has yet to be migrated to the current format. */
    public static boolean isOlder(Table table) {
        return versionOf(table) < CURRENT;
    }

    /** Throws unless this release or an earlier one made the table. */
    static int versionOf(Table table) {
        String format = table.properties().get(PROPERTY);
        if (format == null || Integer.parseInt(format) > CURRENT) {
            throw new UnrecoverableException(
                    "The table " + table.name().substring(table.name().indexOf('.') + 1) + " was made by "
                            + (format == null ? "another program." : "a newer version of Weir."));
        }
        return Integer.parseInt(format);
    }

    /**
     * Gives the table the current format, and the columns of {@code wanted} that it lacks. The format goes first, so
     * that no older release meets a column that it does not know. A later call finishes one that was cut short.
     */
    static void migrate(Table table, Schema wanted) {
        if (isOlder(table)) {
            table.updateProperties().set(PROPERTY, String.valueOf(CURRENT)).commit();
        }
        // Iceberg does not try a change of schema again, and another process may commit meanwhile.
        for (int tries = 1; lacksColumns(table, wanted); tries++) {
            try {
                addColumns(table, wanted);
            } catch (CommitFailedException | IllegalArgumentException failure) {
                if (tries == TRIES) {
                    throw failure;
                }
                table.refresh();
            }
        }
    }

    private static boolean lacksColumns(Table table, Schema wanted) {
        return TypeUtil.indexByName(wanted.asStruct()).keySet().stream()
                .anyMatch(name -> table.schema().findField(name) == null);
    }

    /** Each takes the place that it has in a new table, since rows are copied between tables by position. */
    private static void addColumns(Table table, Schema wanted) {
        UpdateSchema update = table.updateSchema();
        String previous = null;
        for (Types.NestedField column : wanted.columns()) {
            if (table.schema().findField(column.name()) == null) {
                update.addColumn(column.name(), column.type());
                if (previous != null) {
                    update.moveAfter(column.name(), previous);
                }
            } else if (column.type().isStructType()) {
                for (Types.NestedField field : column.type().asStructType().fields()) {
                    if (table.schema().findField(column.name() + "." + field.name()) == null) {
                        update.addColumn(column.name(), field.name(), field.type());
                    }
                }
            }
            previous = column.name();
        }
        update.commit();
    }
}
