package dev.weir.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;

/**
 * The SQL views over the tables, which {@code QueryDatabase} defines in DuckDB when a query names them. Each is a file
 * in the resource folder {@code views}, and may use only the tables and the views that are listed before it.
 */
public enum CatalogSqlView {
    REPROCESSINGS,
    CURRENT_GRANULES,
    RESULTS,
    BLOBS,
    FRAMES,
    REQUESTS,
    PLACEMENTS,
    COPIES,
    FREED_BLOBS,
    HOLDS,
    LEASES,
    LIVE_GRANULES,
    BACKLOG,
    OPEN_REJECTS,
    PENDING_NOTICES,
    OPERATION_GRANULES,
    OPERATIONS,
    ALARMS,
    SHIPMENTS,
    PASSAGES,
    FRESHNESS;

    public String viewName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String query() {
        try {
            return Resources.toString(
                    Resources.getResource(CatalogSqlView.class, "views/" + viewName() + ".sql"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
