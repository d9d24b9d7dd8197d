package dev.weir.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.CommandFailure;
import dev.weir.app.console.Console;
import dev.weir.app.home.Home;
import dev.weir.app.output.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the console listens, for the commands that start it. */
final class ConsoleOptions {
    @Option(names = "--host", paramLabel = "ADDRESS", description = "Default: 127.0.0.1.")
    private @Nullable String host;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The console's. Default: the first free one from 8080.")
    private @Nullable Integer port;

    /** A token is always required. Scripts written when it was not may still pass this. */
    @Option(names = "--require-token", hidden = true)
    private boolean requireToken;

    boolean areGiven() {
        return host != null || port != null || requireToken;
    }

    /** Starts it, and says where. The link signs in as this user, for as long as the process lives. */
    Console start(Home home, @Nullable Path config, PrintWriter out) throws IOException {
        if (port != null && (port < 0 || port > 65_535)) {
            throw CommandFailure.usage("--port takes a number from 0 to 65535.");
        }
        Console console = Console.start(home, config, new Console.Options(requireNonNullElse(host, "127.0.0.1"), port));
        boolean onTerminal = Boolean.getBoolean("weir.terminal");
        // A service's output is a log, where no secret belongs.
        out.println("Console: " + (onTerminal ? console.linkFor(System.getProperty("user.name")) : console.address()));
        if (!onTerminal) {
            out.println("Sign in there with a token from: weir token create NAME --home "
                    + Text.printable(Text.shellWord(home.root().toString())));
        }
        out.flush();
        return console;
    }
}
