package dev.weir.filters.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.Pixels;
import dev.weir.filter.UnreadableFrameException;
import dev.weir.filters.content.ScratchFolders;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.store.FailureText;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Answers a worker's requests about one granule, and hands on the results that it gives. */
final class RequestServer {
    /** Larger than any blob or state that is taken, and small enough for the heap. */
    private static final int MAX_PAYLOAD = 64_000_001;

    private final WorkerProcess process;
    private final MessageChannel channel;
    private final FilterInput granule;
    private final FilterOutput out;

    private int furthestFrame = -1;
    private int furthestImage = -1;

    /** What is to be sent for a request. Only sending it can break the channel. */
    private interface Answer {
        void send() throws IOException;
    }

    RequestServer(WorkerProcess process, FilterInput granule, FilterOutput out) {
        this.process = process;
        this.channel = process.channel;
        this.granule = granule;
        this.out = out;
    }

    /** After a wrong result the worker is ended, since it cannot be told to stop. */
    void serve(JsonNode message) throws IOException {
        process.image.unlink();
        switch (MessageChannel.typeOf(message)) {
            case "frame", "image", "files", "file" -> answerTo(message).send();
            default -> {
                try {
                    take(message);
                } catch (IllegalArgumentException | UnreadableFrameException | FileSystemException wrong) {
                    throw new ProtocolException(FailureText.describe(wrong));
                }
            }
        }
    }

    private Answer answerTo(JsonNode request) {
        try {
            return switch (MessageChannel.typeOf(request)) {
                case "frame" -> frame(indexOf(request));
                case "image" -> image(request);
                case "files" -> files();
                default -> file(request.path("name").asText());
            };
        } catch (IOException | IllegalArgumentException cannot) {
            ObjectNode refusal = Messages.failure("refusal", FailureText.describe(cannot))
                    .put("unreadable", cannot instanceof UnreadableFrameException);
            return () -> channel.send(refusal);
        }
    }

    private Answer frame(int index) throws IOException {
        Optional<FilterFrame> frame = granule.frame(index);
        ObjectNode json = MessageChannel.message(frame.isPresent() ? "frame" : "end");
        frame.ifPresent(found -> {
            ArrayNode detections = json.put("index", index)
                    .put("name", found.name())
                    .put("time", found.time().toString())
                    .putArray("detections");
            found.detections().forEach(object -> Messages.write(object, detections.addObject()));
            furthestFrame = advanced(furthestFrame, index);
        });
        return () -> channel.send(json);
    }

    private Answer image(JsonNode request) throws IOException {
        Pixels pixels = frameOf(request).pixels(Messages.readPixelRequest(request));
        furthestImage = advanced(furthestImage, indexOf(request));
        ObjectNode json = MessageChannel.message("image")
                .put("width", pixels.width())
                .put("height", pixels.height())
                .put("original_width", pixels.originalWidth())
                .put("original_height", pixels.originalHeight());
        Optional<Path> shared =
                request.path("shared").asBoolean() ? process.image.put(pixels.bytes()) : Optional.empty();
        return shared.isPresent()
                ? () -> channel.send(json.put("path", shared.get().toString()))
                : () -> channel.send(json, pixels.bytes());
    }

    private Answer files() throws IOException {
        ObjectNode json = MessageChannel.message("files");
        json.set("files", Messages.write(process.unhurried(granule::files)));
        return () -> channel.send(json);
    }

    /** A message begins with its size, which only a copy tells. */
    private Answer file(String name) throws IOException {
        Path folder = ScratchFolders.create();
        Path copy = folder.resolve("file");
        try (InputStream in = granule.open(name)) {
            var unused = process.unhurried(() -> Files.copy(in, copy));
        } catch (IOException e) {
            ScratchFolders.delete(folder);
            throw e;
        }
        return () -> {
            try (InputStream in = Files.newInputStream(copy)) {
                channel.send(MessageChannel.message("file").put("name", name), Files.size(copy), in);
            } finally {
                ScratchFolders.delete(folder);
            }
        };
    }

    private void take(JsonNode message) throws IOException {
        String name = message.path("name").asText();
        switch (MessageChannel.typeOf(message)) {
            case "columns" -> FilterValues.plain(message.path("values")).forEach(out::column);
            case "row" -> out.row(FilterValues.plain(message.path("values")));
            case "blob" -> out.blob(name, channel.payload().readNBytes(MAX_PAYLOAD));
            case "state" -> out.state(channel.payload().readNBytes(MAX_PAYLOAD));
            case "detection" -> out.detection(frameOf(message), Messages.readObject(message));
            case "reject_frame" ->
                out.rejectFrame(frameOf(message), message.path("message").asText());
            case "drop" -> out.drop(name);
            case "replacement" ->
                out.replacement(name, message.path(MessageChannel.BYTES).asLong(), channel.payload());
            default -> throw WorkerFilter.unexpected(message, "a request or a result");
        }
    }

    private int advanced(int furthest, int index) {
        if (index > furthest) {
            process.progressed();
        }
        return Math.max(furthest, index);
    }

    private FilterFrame frameOf(JsonNode message) throws IOException {
        int index = indexOf(message);
        return granule.frame(index).orElseThrow(() -> new IllegalArgumentException("there is no frame " + index));
    }

    private static int indexOf(JsonNode message) {
        return Messages.number(message, "index").asInt();
    }
}
