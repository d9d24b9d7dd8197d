package dev.weir.job.inputs;

import dev.weir.catalog.sql.RowAppender;
import dev.weir.catalog.sql.Sql;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks each tier for a few of each collection's copies. The catalog goes on naming the copies of a disk that has died or
 * was wiped until a repair has run, and that is just when an operator brings the input back.
 */
final class TierSampling {
    private static final Logger LOG = LoggerFactory.getLogger(TierSampling.class);

    /** Enough that not all are on their way out at once. */
    private static final String SAMPLES = """
            SELECT tier, collection, version, arg_min(object_key, hash(object_key), 10) AS object_keys
            FROM copies WHERE kind = 'primary' GROUP BY ALL""";

    private TierSampling() {}

    /** Fills the table {@code confirmed_tiers}. A tier that is filled by disk may never be in reach, and is taken on trust. */
    static void confirm(Workflow workflow, Stores stores, Connection sql) throws IOException, SQLException {
        try (RowAppender confirmed = new RowAppender(sql, "confirmed_tiers")) {
            Sql.forEachRow(sql, SAMPLES, row -> {
                TierSpec tier = workflow.tier(row.getString("tier")).orElse(null);
                Object[] keys = (Object[]) row.getArray("object_keys").getArray();
                if (tier != null && (workflow.ships(tier.link()) || hasAny(stores, tier.name(), keys))) {
                    confirmed.add(tier.name(), row.getString("collection"), row.getString("version"));
                }
            });
        }
    }

    private static boolean hasAny(Stores stores, String tier, Object[] keys) {
        try (BlobStore store = stores.tier(tier)) {
            for (Object key : keys) {
                if (store.size(key.toString()).isPresent()) {
                    return true;
                }
            }
        } catch (IOException down) {
            LOG.debug("The tier {} does not answer", tier, down);
        }
        return false;
    }
}
