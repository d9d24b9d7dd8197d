package dev.weir.filters.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.io.ByteStreams;
import dev.weir.filters.value.FilterValues;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the protocol's messages, on either side. One thread uses it. */
final class MessageChannel {
    static final String BYTES = "bytes";

    private static final int MAX_LINE = 16_000_000;

    /** Java copies what it writes to a pipe, and a piece of this size stays in the processor's cache. */
    private static final int PIECE = 128 << 10;

    private final InputStream in;
    private final OutputStream out;
    private final Consumer<String> strays;
    private InputStream payload = InputStream.nullInputStream();

    /** {@code strays} takes each line that is no message. */
    MessageChannel(InputStream in, OutputStream out, Consumer<String> strays) {
        this.in = new BufferedInputStream(in);
        this.out = out;
        this.strays = strays;
    }

    static ObjectNode message(String type) {
        return FilterValues.JSON.createObjectNode().put("type", type);
    }

    static String typeOf(JsonNode message) {
        return message.path("type").asText();
    }

    /** Reads at most {@code limit} bytes of a line. Null at the end of the stream. */
    static byte @Nullable [] readLine(InputStream in, int limit) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next; line.size() < limit && (next = in.read()) != '\n'; line.write(next)) {
            if (next < 0) {
                return line.size() == 0 ? null : line.toByteArray();
            }
        }
        return line.toByteArray();
    }

    /** Sends what is waiting, and reads the next message. It throws {@link EOFException} once the other side has gone. */
    JsonNode receive() throws IOException {
        out.flush();
        ByteStreams.exhaust(payload);
        while (true) {
            byte[] line = readLine(in, MAX_LINE);
            if (line == null) {
                throw new EOFException();
            }
            JsonNode message = line.length < MAX_LINE ? parse(line) : null;
            if (message != null) {
                payload = CloseShieldInputStream.wrap(
                        ByteStreams.limit(in, Math.max(0, message.path(BYTES).asLong())));
                return message;
            }
            String text = new String(line, UTF_8);
            // To skip a message that a stray print has run into would lose a result without a word.
            if (text.contains("\"type\"")) {
                throw new ProtocolException("it wrote a line that is not one JSON object of at most 16 MB: "
                        + Ascii.truncate(text, 200, "..."));
            }
            if (!text.isBlank()) {
                strays.accept(text);
            }
        }
    }

    /** The bytes of the message that was received last. */
    InputStream payload() {
        return payload;
    }

    /** It goes out with the next {@link #receive}. */
    void send(ObjectNode message) throws IOException {
        out.write(FilterValues.JSON.writeValueAsBytes(message));
        out.write('\n');
    }

    void send(ObjectNode message, ByteBuffer bytes) throws IOException {
        send(message.put(BYTES, bytes.remaining()));
        for (int at = bytes.position(); at < bytes.limit(); at += PIECE) {
            out.write(bytes.array(), bytes.arrayOffset() + at, Math.min(PIECE, bytes.limit() - at));
        }
    }

    void send(ObjectNode message, long size, InputStream bytes) throws IOException {
        send(message.put(BYTES, size));
        if (ByteStreams.limit(bytes, size).transferTo(out) < size) {
            // The other side would take the next message for the rest.
            out.close();
            throw new EOFException("a file is shorter than its stated size");
        }
    }

    private static @Nullable JsonNode parse(byte[] line) {
        try {
            JsonNode json = FilterValues.JSON
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .readTree(line);
            return json.path("type").isTextual() ? json : null;
        } catch (IOException noJson) {
            return null;
        }
    }
}
