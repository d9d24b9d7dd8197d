package dev.weir.filters.worker;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filters.builtin.ObjectDetector;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.workflow.PluginSpec;
import dev.weir.vision.plugin.PluginLoader;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The main class of a worker JVM. With a jar and a class as arguments, it runs that filter. With none, it runs the
 * built-in detector, whose settings come with the {@code start} message.
 */
public final class JvmWorker {
    private JvmWorker() {}

    public static void main(String[] args) throws IOException {
        MessageChannel channel = new MessageChannel(
                new FileInputStream(FileDescriptor.in),
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)),
                line -> {});
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
        // A filter that hangs never reads the end of its input.
        var unused = ProcessHandle.current()
                .parent()
                .map(weir -> weir.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
        try {
            serve(channel, args);
        } catch (EOFException ended) {
            // Threads of the filter's own must not keep the worker alive.
            System.exit(0);
        }
    }

    private static void serve(MessageChannel channel, String[] args) throws IOException {
        JsonNode start = channel.receive();
        Filter filter;
        Declaration declared;
        try {
            filter = args.length == 0 ? detector(channel.payload()) : load(args[0], args[1], start.path("options"));
            declared = requireNonNull(filter.declaration(), "declaration() returned null");
        } catch (Exception | LinkageError unusable) {
            channel.send(Messages.failure(
                    "error",
                    unusable instanceof UnrecoverableException
                            ? String.valueOf(unusable.getMessage())
                            : Throwables.getStackTraceAsString(unusable)));
            channel.receive();
            return;
        }
        try (filter) {
            channel.send(Messages.write(declared));
            while (true) {
                JsonNode message = channel.receive();
                channel.send(run(filter, declared, message, channel));
            }
        }
    }

    private static ObjectNode run(Filter filter, Declaration declared, JsonNode message, MessageChannel channel) {
        try {
            if (MessageChannel.typeOf(message).equals("check")) {
                filter.check(
                        Messages.readFiles(message.path("originals")),
                        Messages.readFiles(message.path("replacements")));
            } else {
                filter.apply(new RemoteInput(channel, message), new RemoteOutput(channel, declared));
            }
            return MessageChannel.message("done");
        } catch (OutOfMemoryError exhausted) {
            // What holds the memory may outlast the granule, so the next one gets a new worker.
            try {
                exhausted.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(3);
            }
            throw exhausted;
        } catch (Exception | Error thrown) {
            return Messages.failure("error", Throwables.getStackTraceAsString(thrown));
        }
    }

    private static Filter load(String jar, String className, JsonNode options) {
        Map<String, String> texts = new HashMap<>();
        options.forEachEntry((name, value) -> texts.put(name, value.isValueNode() ? value.asText() : value.toString()));
        Filter filter = PluginLoader.create(new PluginSpec(Path.of(jar).toUri(), className, texts), Filter.class);
        Thread.currentThread().setContextClassLoader(filter.getClass().getClassLoader());
        return filter;
    }

    private static Filter detector(InputStream settings) throws IOException, ClassNotFoundException {
        return new ObjectDetector((ObjectDetector.Settings) new ObjectInputStream(settings).readObject());
    }
}
