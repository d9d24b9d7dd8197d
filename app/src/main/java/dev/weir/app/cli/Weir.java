package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.run.ProcessHost;
import dev.weir.app.run.RunHost;
import dev.weir.catalog.CatalogDamageDetector;
import dev.weir.services.RequestFailure;
import dev.weir.services.output.TerminalText;
import dev.weir.workflow.WorkflowException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The {@code weir} command and its entry point. It exits with 0 when done, 1 on a failure, and 2 for a wrong command line
 * or workflow.
 *
 * <p>A new command is a class in this package, listed under {@code subcommands} below. It extends {@link
 * CatalogReadingCommand} if it uses the catalog, as {@link UnholdCommand} does, and otherwise {@link ReportingCommand}. It
 * only reads its options and prints: its logic and its SQL go into {@code dev.weir.services}, where the console can use
 * them too. {@code CommandDocsTest} says how to add it to the manual.
 */
@Command(
        name = "weir",
        description = "Catalogs sensor data first, and moves what matters first.",
        mixinStandardHelpOptions = true,
        versionProvider = Weir.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            InitCommand.class,
            CheckCommand.class,
            StatusCommand.class,
            FreshnessCommand.class,
            SqlCommand.class,
            ExplainCommand.class,
            PopulateCommand.class,
            LeaseCommand.class,
            MoveCommand.class,
            ReprocessCommand.class,
            FilterCommand.class,
            DeleteCommand.class,
            InputsCommand.class,
            RejectsCommand.class,
            RolloffCommand.class,
            OperationsCommand.class,
            HoldCommand.class,
            UnholdCommand.class,
            VerifyCommand.class,
            CatalogCommand.class,
            ShipCommand.class,
            SendCommand.class,
            ConsoleCommand.class,
            TokenCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Weir {
    final RunHost host;

    private Weir(RunHost host) {
        this.host = host;
    }

    public static void main(String[] args) {
        System.exit(execute(new ProcessHost(), writer(FileDescriptor.out), writer(FileDescriptor.err), args));
    }

    public static int execute(RunHost host, PrintWriter out, PrintWriter err, String... args) {
        try {
            return new CommandLine(new Weir(host))
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
                    .execute(args);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int report(Exception failure, PrintWriter err) {
        boolean forUsers = RequestFailure.explainsItself(failure);
        String message = forUsers ? String.valueOf(failure.getMessage()) : CatalogDamageDetector.describe(failure);
        err.println("weir: " + message.lines().map(TerminalText::printable).collect(Collectors.joining("\n")));
        if (failure instanceof RequestFailure known) {
            return known.exitCode();
        }
        if (!forUsers) {
            LoggerFactory.getLogger(Weir.class).error("The command failed", failure);
        }
        return failure instanceof WorkflowException ? RequestFailure.USAGE : RequestFailure.FAILED;
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"weir " + Weir.class.getPackage().getImplementationVersion()};
        }
    }
}
