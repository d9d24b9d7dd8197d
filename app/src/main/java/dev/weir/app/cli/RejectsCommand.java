package dev.weir.app.cli;

import com.google.common.collect.Lists;
import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.app.output.Json;
import dev.weir.app.output.TablePrinter;
import dev.weir.app.output.Text;
import dev.weir.app.report.Rejects;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.IcebergWriter;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.reject.Redrive;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.CollectionSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "rejects", description = "Lists refused input with its causes, or asks for a second try.")
final class RejectsCommand extends CatalogCommand {
    private static final Pattern URI_START = Pattern.compile("[a-z][a-z0-9]*://");

    enum Action {
        LIST,
        REDRIVE
    }

    /** What {@code redrive} asked for. The id is null where nothing matched. */
    record Requested(@Nullable String operationId, List<String> sources) {}

    @Parameters(index = "0", arity = "0..1", paramLabel = "list|redrive", description = "Default: list.")
    private Action action = Action.LIST;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Only these files, or records such as kafka://TOPIC/0/17.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--collection", paramLabel = "NAME", description = "Only this collection.")
    private String collection = "";

    @Option(names = "--code", paramLabel = "CODE", description = "Only this cause, such as truncated_image.")
    private String code = "";

    @Option(names = "--all", description = "List also the rejects that were made good or tried again.")
    private boolean all;

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        List<String> sources = files.stream()
                .map(file -> URI_START.matcher(file).lookingAt()
                        ? file
                        : Path.of(file).toAbsolutePath().normalize().toString())
                .toList();
        requireKnown(
                "--code",
                code.toLowerCase(Locale.ROOT),
                Stream.of(RejectCode.values()).map(known -> known.name().toLowerCase(Locale.ROOT)));
        requireKnown(
                "--collection",
                collection,
                Stream.concat(
                        deployment.workflow().collections().stream().map(CollectionSpec::name),
                        new Rejects(sql).collections().stream()));
        Rejects.Selection selection = new Rejects.Selection(collection, code, sources);
        switch (action) {
            case LIST -> list(new Rejects(sql).list(selection, all));
            case REDRIVE -> redrive(deployment, catalog, new Rejects(sql).redrives(selection));
        }
    }

    /** A mistyped filter must not look like an all-clear. */
    private static void requireKnown(String option, String value, Stream<String> known) {
        List<String> names = known.distinct().sorted().toList();
        if (!value.isEmpty() && !names.contains(value)) {
            throw CommandFailure.usage(option + " " + value + " is none of: " + String.join(", ", names));
        }
    }

    private void list(List<Rejects.Entry> rejects) throws IOException {
        if (json) {
            Json.print(rejects, out());
        } else if (rejects.isEmpty()) {
            out().println("No rejects.");
        } else {
            TablePrinter.print(
                    out(),
                    List.of("rejected_at", "collection", "code", "source", "message"),
                    rejects,
                    reject -> List.of(
                            reject.rejectedAt().truncatedTo(ChronoUnit.SECONDS),
                            reject.collection(),
                            reject.code(),
                            reject.source(),
                            reject.message()));
        }
    }

    private void redrive(Deployment deployment, WeirCatalog catalog, List<Redrive> redrives) throws IOException {
        if (redrives.isEmpty() && !files.isEmpty()) {
            throw CommandFailure.failed("No reject stands for " + String.join(", ", files) + ".");
        }
        String operation = null;
        if (!redrives.isEmpty()) {
            operation = UUID.randomUUID().toString();
            Instant now = Instant.now();
            List<LedgerEvent> requests = new ArrayList<>();
            for (Redrive redrive : redrives) {
                requests.add(LedgerEvent.ofRedrive(
                        EventType.REDRIVE_REQUESTED, operation, redrive, System.getProperty("user.name"), now));
            }
            IcebergWriter.request(catalog, requests, deployment.workflow().site(), now);
        }
        if (json) {
            Json.print(new Requested(operation, Lists.transform(redrives, Redrive::source)), out());
        } else if (operation == null) {
            out().println("No rejects to redrive.");
        } else {
            out().println("Asked for another try at "
                    + Text.count(
                            redrives.size(),
                            redrives.stream().allMatch(each -> each.source().startsWith("/")) ? "file" : "input")
                    + ", as operation " + operation + ".");
        }
        if (operation != null && !mayRunElsewhere() && deployment.home().pulse().isEmpty()) {
            note("No job is running in this home, so the request waits for the next weir run.");
        }
    }
}
