package dev.weir.filters.worker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.filter.Declaration;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.FrameObject;
import dev.weir.filters.value.FilterValues;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Sends the results of a filter in a worker JVM to Weir. It checks values at once, so that the stack trace leads to the filter's line. */
record RemoteOutput(MessageChannel channel, Declaration declared) implements FilterOutput {
    @Override
    public void column(String name, @Nullable Object value) {
        send(MessageChannel.message("columns")
                .set(
                        "values",
                        FilterValues.write(Collections.singletonMap(name, value), declared.columns(), "column")));
    }

    @Override
    public void row(Map<String, ? extends @Nullable Object> values) {
        send(MessageChannel.message("row").set("values", FilterValues.write(values, declared.rows(), "row column")));
    }

    @Override
    public void blob(String name, byte[] content) {
        Uncheck.run(() -> channel.send(MessageChannel.message("blob").put("name", name), ByteBuffer.wrap(content)));
    }

    @Override
    public void detection(FilterFrame frame, FrameObject object) {
        send(Messages.write(object, MessageChannel.message("detection").put("index", frame.index())));
    }

    @Override
    public void rejectFrame(FilterFrame frame, String message) {
        send(Messages.failure("reject_frame", message).put("index", frame.index()));
    }

    @Override
    public void state(byte[] state) {
        Uncheck.run(() -> channel.send(MessageChannel.message("state"), ByteBuffer.wrap(state)));
    }

    @Override
    public void drop(String name) {
        send(MessageChannel.message("drop").put("name", name));
    }

    @Override
    public void replacement(String name, long sizeBytes, InputStream content) throws IOException {
        channel.send(MessageChannel.message("replacement").put("name", name), sizeBytes, content);
    }

    private void send(ObjectNode message) {
        Uncheck.run(() -> channel.send(message));
    }
}
