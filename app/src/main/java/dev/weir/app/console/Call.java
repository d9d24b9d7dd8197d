package dev.weir.app.console;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import dev.weir.app.home.Liveness;
import dev.weir.app.home.RunningWorkflow;
import dev.weir.app.operation.Requests;
import dev.weir.app.sql.CatalogSql;
import dev.weir.app.token.Tokens;
import dev.weir.job.WorkflowStores;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a route may use for one request. It is closed once the answer is written, so that can be read as it goes. */
public final class Call implements AutoCloseable {
    private final Catalogs catalogs;
    private final OpenCatalog opened;
    private final Tokens.@Nullable Token token;
    private final boolean changes;
    private final Instant now = Instant.now();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private @Nullable CatalogSql sql;

    Call(Catalogs catalogs, boolean hurried, Tokens.@Nullable Token token, boolean changes) throws IOException {
        this.catalogs = catalogs;
        this.token = token;
        this.changes = changes;
        opened = own(catalogs.hold(hurried));
    }

    public Workflow workflow() {
        return opened.deployment.workflow();
    }

    /** The workflow that runs, beside the file as it is now. */
    public RunningWorkflow running() throws IOException {
        return RunningWorkflow.read(opened.deployment, catalogs.config, opened.catalog);
    }

    public Instant now() {
        return now;
    }

    public Optional<Tokens.Token> token() {
        return Optional.ofNullable(token);
    }

    /** A change reads again after its commit, so it has a database of its own. */
    public CatalogSql sql() throws IOException, SQLException {
        if (sql == null) {
            sql = changes ? isolatedSql(OpenCatalog.MODEST) : own(CatalogSql.on(opened.database));
        }
        return sql;
    }

    /** For work that must not take another request's memory. */
    public CatalogSql isolatedSql(Map<String, String> settings) throws IOException, SQLException {
        return own(CatalogSql.open(opened.catalog, settings));
    }

    public Requests requests() {
        return new Requests(
                opened.catalog, workflow().site(), requireNonNull(token).name(), now);
    }

    public Liveness job() throws IOException {
        return Liveness.read(opened.deployment, opened.catalog, catalogs.mayRunElsewhere(), now);
    }

    public Stores stores() {
        // Nothing here is a job's start, so no write that is under way is discarded.
        return new WorkflowStores(workflow(), opened.deployment.catalogSettings(), Instant.EPOCH);
    }

    public <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    @Override
    public void close() throws IOException {
        try (Closer closer = Closer.create()) {
            resources
                    .descendingIterator()
                    .forEachRemaining(resource -> closer.register(() -> {
                        try {
                            resource.close();
                        } catch (Exception e) {
                            throw new IOException(e);
                        }
                    }));
        }
    }
}
