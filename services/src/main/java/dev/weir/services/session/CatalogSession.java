package dev.weir.services.session;

import com.google.common.io.Closer;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.sql.QueryDatabase;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.JobLiveness;
import dev.weir.services.home.RunningWorkflow;
import dev.weir.services.operation.ReprocessService;
import dev.weir.services.operation.RequestWriter;
import dev.weir.services.select.Selection;
import dev.weir.services.sql.CatalogSql;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one command or one request of the API works with: the workflow, queries on the catalog, and a way to write to the
 * ledger. One thread uses it, and closes it once the answer is written, since a long answer is read as it goes out.
 */
public final class CatalogSession implements Closeable {
    /** Who is asking. The ledger records their requests under this name. */
    public record User(String name, boolean mayChange) {}

    private final CatalogView view;
    private final User user;
    private final boolean ownDatabase;
    private final Instant now = Instant.now();
    private final Closer resources = Closer.create();
    private @Nullable CatalogSql sql;

    /** The ledger's snapshot when this session first got ready to write to it. */
    private @Nullable Long ledgerBefore;

    /**
     * Closing the session lets go of {@code view}. A change reads again after its commit, so it needs its {@code
     * ownDatabase} if other sessions share the view.
     */
    public CatalogSession(CatalogView view, User user, boolean ownDatabase) {
        this.view = own(view);
        this.user = user;
        this.ownDatabase = ownDatabase;
    }

    public Deployment deployment() {
        return view.deployment;
    }

    public Workflow workflow() {
        return view.deployment.workflow();
    }

    public WeirCatalog catalog() {
        return view.catalog;
    }

    public QueryDatabase database() {
        return view.database;
    }

    public User user() {
        return user;
    }

    /** When the session began. */
    public Instant now() {
        return now;
    }

    public RunningWorkflow running() throws IOException {
        return RunningWorkflow.read(view.deployment, view.config, view.catalog);
    }

    public JobLiveness job() throws IOException {
        return view.job(now);
    }

    public ReprocessService.Requested reprocess(Selection selection, ReprocessService.Wish wish)
            throws IOException, SQLException {
        Workflow filters = running().forReprocessing(job().state() == JobLiveness.State.RUNNING);
        return new ReprocessService(sql(), requests()).reprocess(selection, wish, filters);
    }

    public CatalogSql sql() throws IOException, SQLException {
        if (sql == null) {
            sql = ownDatabase ? isolatedSql(CatalogView.MODEST) : own(CatalogSql.on(view.database));
        }
        return sql;
    }

    /** For work that must not take another request's memory. */
    CatalogSql isolatedSql(Map<String, String> settings) throws IOException, SQLException {
        return own(CatalogSql.open(view.catalog, settings));
    }

    public RequestWriter requests() {
        ledgerBefore = ledgerBefore != null ? ledgerBefore : ledgerHead();
        return new RequestWriter(view.catalog, workflow().site(), user.name(), Instant.now());
    }

    /** As {@link CatalogView#describeRequests}, but only if this session may have written any. */
    public List<String> describeRequests() throws IOException {
        return ledgerBefore == null || ledgerBefore == ledgerHead() ? List.of() : view.describeRequests();
    }

    /** Has the resource closed with the session. */
    public <T extends AutoCloseable> T own(T resource) {
        resources.register(() -> {
            try {
                resource.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
        return resource;
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }

    private long ledgerHead() {
        return AppendedFiles.headOf(view.catalog.load(WeirTable.LEDGER));
    }
}
