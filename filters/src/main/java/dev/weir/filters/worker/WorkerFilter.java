package dev.weir.filters.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.GranuleFile;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.workflow.FilterNames;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;

/** Stands in Weir for a filter that runs in a worker. It throws {@link FilterFailure} for whatever goes wrong there. */
public final class WorkerFilter implements Filter {
    /** A short timeout for granules must still leave the time to import a library. */
    private static final Duration LEAST_START = Duration.ofSeconds(30);

    private final WorkerLaunch launch;
    private final WorkerProcess process;
    private final Declaration declaration;

    private volatile Runnable alive = () -> {};

    /** Starts the worker. {@code log} takes each line that it prints. */
    public WorkerFilter(String id, WorkerLaunch launch, Consumer<String> log) throws IOException {
        this.launch = launch;
        process = new WorkerProcess(launch, log);
        try {
            declaration = process.call(Comparators.max(LEAST_START, launch.timeout()), () -> {}, () -> start(id));
        } catch (IOException e) {
            process.close();
            throw e;
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Has {@code sign} called, on another thread, again and again while the worker works within its time. */
    public void showLifeWith(Runnable sign) {
        alive = sign;
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public void apply(FilterInput granule, FilterOutput out) throws IOException {
        var unused = process.call(launch.timeout(), alive, () -> {
            byte[] state = granule.state();
            if (state.length == 0) {
                process.channel.send(Messages.write(granule));
            } else {
                process.channel.send(Messages.write(granule), ByteBuffer.wrap(state));
            }
            return untilDone(new RequestServer(process, granule, out)::serve);
        });
    }

    @Override
    public void check(List<GranuleFile> originals, List<GranuleFile> replacements) throws IOException {
        var unused = process.call(launch.timeout(), alive, () -> {
            ObjectNode check = MessageChannel.message("check");
            check.set("originals", Messages.write(originals));
            check.set("replacements", Messages.write(replacements));
            process.channel.send(check);
            return untilDone(message -> {
                throw unexpected(message, "done or error");
            });
        });
    }

    @Override
    public void close() {
        process.close();
    }

    static ProtocolException unexpected(JsonNode message, String expected) {
        return new ProtocolException("it sent a message \"" + Ascii.truncate(MessageChannel.typeOf(message), 80, "...")
                + "\", where Weir expected " + expected);
    }

    private Declaration start(String id) throws IOException {
        ObjectNode start = MessageChannel.message("start")
                .put("protocol", Messages.PROTOCOL)
                .put("id", id);
        start.set("options", FilterValues.parse(launch.options()));
        if (launch.payload().isEmpty()) {
            process.channel.send(start);
        } else {
            process.channel.send(start, ByteBuffer.wrap(launch.payload().read()));
        }
        JsonNode answer = receive();
        if (!MessageChannel.typeOf(answer).equals("declaration")) {
            throw unexpected(answer, "its declaration");
        }
        try {
            Declaration declared = Messages.readDeclaration(answer);
            FilterNames.check(declared);
            return declared;
        } catch (IllegalArgumentException wrong) {
            throw new FilterFailure(String.valueOf(wrong.getMessage()));
        }
    }

    private JsonNode untilDone(IOConsumer<JsonNode> server) throws IOException {
        JsonNode message = receive();
        while (!MessageChannel.typeOf(message).equals("done")) {
            server.accept(message);
            message = receive();
        }
        process.image.unlink();
        return message;
    }

    private JsonNode receive() throws IOException {
        JsonNode message = process.channel.receive();
        if (MessageChannel.typeOf(message).equals("error")) {
            throw new FilterFailure(message.path("message").asText("it gave no cause"));
        }
        return message;
    }
}
