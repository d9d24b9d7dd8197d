package dev.weir.app.cli;

import com.google.common.collect.Iterables;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.services.RequestFailure;
import dev.weir.services.output.TerminalText;
import dev.weir.services.output.TextTable;
import dev.weir.services.report.RejectService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir rejects}, which lists and redrives through {@link RejectService}. */
@Command(name = "rejects", description = "Lists refused input with its causes, or asks for a second try.")
final class RejectsCommand extends CatalogReadingCommand {
    private static final Pattern URI_START = Pattern.compile("[a-z][a-z0-9]*://");

    enum Action {
        LIST,
        REDRIVE
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "list|redrive", description = "Default: list.")
    private Action action = Action.LIST;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Only these files, with all their lines, or records such as kafka://TOPIC/0/17.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--collection", paramLabel = "NAME", description = "Only this collection.")
    private String collection = "";

    @Option(names = "--code", paramLabel = "CODE", description = "Only this cause, such as truncated_image.")
    private String code = "";

    @Option(names = "--all", description = "List also the rejects that were made good or tried again.")
    private boolean all;

    @Override
    void run() throws Exception {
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
                        workflow().collections().stream().map(CollectionSpec::name),
                        new RejectService(sql()).collections().stream()));
        RejectService.Filter selection = new RejectService.Filter(collection, code, sources);
        switch (action) {
            case LIST -> list(new RejectService(sql()).list(selection, all));
            case REDRIVE -> redrive(new RejectService(sql()).redrive(selection, requests()));
        }
    }

    /** A mistyped filter must not look like an all-clear. */
    private static void requireKnown(String option, String value, Stream<String> known) {
        List<String> names = known.distinct().sorted().toList();
        if (!value.isEmpty() && !names.contains(value)) {
            throw RequestFailure.usage(option + " " + value + " is none of: " + String.join(", ", names));
        }
    }

    private void list(Iterable<RejectService.Entry> rejects) throws IOException {
        printList(
                rejects,
                "No rejects.",
                () -> new TextTable<>(rejects)
                        .column("rejected_at", reject -> TerminalText.time(reject.rejectedAt()))
                        .column("collection", reject -> reject.collection())
                        .column("code", reject -> reject.code())
                        .column("source", reject -> reject.source())
                        .column(
                                "message",
                                reject -> reject.message().lines().findFirst().orElse(""))
                        .print(out()));
        // A table has no room for a traceback, so that is shown only for the rejects that were asked for by name.
        for (RejectService.Entry reject : json || files.isEmpty() ? List.<RejectService.Entry>of() : rejects) {
            if (reject.message().contains("\n")) {
                say("");
                reject.message().replace("\t", "    ").lines().forEach(this::say);
            }
        }
        if (!json
                && files.isEmpty()
                && Iterables.any(rejects, reject -> reject.message().contains("\n"))) {
            note("For a filter's traceback: weir rejects list SOURCE" + homeOption());
        }
    }

    private void redrive(RejectService.Requested requested) throws IOException {
        if (requested.operationId() == null && !files.isEmpty()) {
            throw RequestFailure.failed("No reject stands for " + String.join(", ", files) + ".");
        }
        if (requested.operationId() == null) {
            print(requested, "No rejects to redrive.");
            return;
        }
        String inputs = TerminalText.count(requested.count(), requested.wholeFiles() ? "file" : "input");
        print(
                requested,
                "Asked for another try at " + inputs + ", as operation "
                        + Stream.of(requested.operationId(), requested.reprocessingId())
                                .filter(Objects::nonNull)
                                .distinct()
                                .collect(Collectors.joining(" and "))
                        + ". What fails again is listed again by weir rejects.");
        noteIfNoJob();
    }
}
