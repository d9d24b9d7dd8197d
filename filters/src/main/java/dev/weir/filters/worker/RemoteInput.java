package dev.weir.filters.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteStreams;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.GranuleFile;
import dev.weir.filter.PixelRequest;
import dev.weir.filter.Pixels;
import dev.weir.filter.UnreadableFrameException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The granule as a filter in a worker JVM sees it. Each of its methods is one request to Weir. */
final class RemoteInput implements FilterInput {
    private final MessageChannel channel;
    private final JsonNode granule;
    private final byte[] state;

    RemoteInput(MessageChannel channel, JsonNode granule) throws IOException {
        this.channel = channel;
        this.granule = granule;
        state = channel.payload().readAllBytes();
    }

    @Override
    public Header header() {
        return Messages.readHeader(granule);
    }

    @Override
    public Optional<FilterFrame> frame(int index) throws IOException {
        JsonNode answer = ask(MessageChannel.message("frame").put("index", index));
        return MessageChannel.typeOf(answer).equals("end")
                ? Optional.empty()
                : Optional.of(new RemoteFrame(
                        index,
                        answer.path("name").asText(),
                        Instant.parse(answer.path("time").asText()),
                        answer.path("detections")
                                .valueStream()
                                .map(Messages::readObject)
                                .toList(),
                        this));
    }

    @Override
    public List<GranuleFile> files() throws IOException {
        return Messages.readFiles(ask(MessageChannel.message("files")).path("files"));
    }

    /** It is read whole, so that the filter can make other requests while it has the stream open. */
    @Override
    public InputStream open(String name) throws IOException {
        var unused = ask(MessageChannel.message("file").put("name", name));
        return new ByteArrayInputStream(channel.payload().readAllBytes());
    }

    @Override
    public Map<String, Result> results() {
        return Messages.readResults(granule);
    }

    @Override
    public byte[] state() {
        return state.clone();
    }

    private JsonNode ask(ObjectNode request) throws IOException {
        channel.send(request);
        JsonNode answer = channel.receive();
        if (MessageChannel.typeOf(answer).equals("refusal")) {
            String message = answer.path("message").asText();
            throw answer.path("unreadable").asBoolean()
                    ? new UnreadableFrameException(message)
                    : new IOException(message);
        }
        return answer;
    }

    private record RemoteFrame(int index, String name, Instant time, List<FrameObject> detections, RemoteInput input)
            implements FilterFrame {
        @Override
        public Pixels pixels(PixelRequest request) throws IOException {
            JsonNode image = input.ask(Messages.write(index, request));
            byte[] bytes = new byte[image.path(MessageChannel.BYTES).asInt()];
            ByteStreams.readFully(input.channel.payload(), bytes);
            return new Pixels(
                    image.path("original_width").asInt(),
                    image.path("original_height").asInt(),
                    image.path("width").asInt(),
                    image.path("height").asInt(),
                    ByteBuffer.wrap(bytes));
        }
    }
}
