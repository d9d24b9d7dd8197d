package dev.weir.filters.content;

import static com.google.common.base.Preconditions.checkArgument;

import dev.weir.filter.GranuleFile;
import dev.weir.filter.PixelRequest;
import dev.weir.filter.Pixels;
import dev.weir.filter.UnreadableFrameException;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Picture;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One granule's files and frames, as all its filters share them. One thread uses it. A filter may catch what this
 * throws, so it also remembers each frame that is bad and each fault of the store, for its caller to act on.
 */
public final class GranuleContent implements Closeable {
    /** What its files are. */
    public enum Kind {
        STILLS,
        CLIP,
        FILES
    }

    /** The least size at which a still is decoded only to see whether it can be. */
    private static final int TRIAL_SIZE = 64;

    private final Kind kind;
    private final List<SourceFile> files;
    private final FrameSource frames;
    private final Map<String, BadFrame> bad = new LinkedHashMap<>();

    private @Nullable Path copies;
    private @Nullable IOException fault;
    private boolean clipDamaged;

    public GranuleContent(Kind kind, List<SourceFile> sources, Decoding decoding) {
        this.kind = kind;
        files = new ArrayList<>(sources);
        frames = kind == Kind.CLIP
                ? new ClipFrames(files.get(0), decoding)
                : new StillFrames(kind == Kind.STILLS ? files : List.of(), decoding);
    }

    public Kind kind() {
        return kind;
    }

    public List<SourceFile> sources() {
        return Collections.unmodifiableList(files);
    }

    public Optional<Moment> frame(int index) throws IOException {
        return files.isEmpty() || index < 0 ? Optional.empty() : guarded(files.get(0), () -> frames.at(index));
    }

    public Pixels pixels(Moment moment, PixelRequest request) throws IOException {
        Picture picture = guarded(
                moment.file(), () -> frames.decode(moment, request.size()).picture(request.size(), !request.bgr()));
        Pixels whole = new Pixels(
                picture.originalWidth(), picture.originalHeight(), picture.width(), picture.height(), picture.bgr());
        return request.region() == null ? whole : cut(whole, request.region());
    }

    /** The copies are made once, and cannot be written to, so that no filter changes what the next one reads. */
    public List<GranuleFile> localFiles() throws IOException {
        if (copies == null) {
            copies = ScratchFolders.create();
        }
        List<GranuleFile> local = new ArrayList<>();
        for (SourceFile file : files) {
            Path copy = ScratchFolders.fileIn(copies, file.name());
            if (!Files.exists(copy)) {
                Path partial = Files.createTempFile(copies, null, null);
                try (InputStream in = open(file);
                        OutputStream out = Files.newOutputStream(partial)) {
                    in.transferTo(out);
                }
                Files.move(Files.setPosixFilePermissions(partial, PosixFilePermissions.fromString("r--r--r--")), copy);
            }
            local.add(new GranuleFile(file.name(), copy));
        }
        return local;
    }

    public Optional<InputStream> open(String name) throws IOException {
        Optional<SourceFile> file =
                files.stream().filter(each -> each.name().equals(name)).findFirst();
        return file.isPresent() ? Optional.of(open(file.get())) : Optional.empty();
    }

    /** Plays its clip to the end. Empty if the clip turns out to be a bad frame. */
    public Optional<ClipSurvey> surveyClip() throws IOException {
        try {
            ClipSurvey survey = guarded(files.get(0), ((ClipFrames) frames)::survey);
            return Optional.of(
                    new ClipSurvey(survey.frames(), survey.lastMillis(), survey.undamaged() && !clipDamaged));
        } catch (UnreadableFrameException noted) {
            return Optional.empty();
        }
    }

    /** Decodes each still, so that all bad ones are known at once. */
    public void findBadStills() throws IOException {
        for (SourceFile still : kind == Kind.STILLS ? files : List.<SourceFile>of()) {
            try {
                var unused = pixels(new Moment(still, 0), PixelRequest.scaled(TRIAL_SIZE));
            } catch (UnreadableFrameException noted) {
                // It is among the bad frames now.
            }
        }
    }

    /** All that have failed to decode so far. */
    public List<BadFrame> badFrames() {
        return List.copyOf(bad.values());
    }

    /** Hides these frames from the filters that follow. */
    public void leaveOut(List<BadFrame> unusable) {
        Set<String> names = unusable.stream().map(BadFrame::name).collect(Collectors.toSet());
        files.removeIf(file -> names.contains(file.name()));
    }

    /** Throws if the store has failed, which is no filter's fault. */
    public void rethrowFault() throws IOException {
        if (fault != null) {
            throw fault;
        }
    }

    @Override
    public void close() throws IOException {
        try (frames) {
            if (copies != null) {
                ScratchFolders.delete(copies);
            }
        }
    }

    private interface Reading<T> {
        T read() throws IOException, BadInputException;
    }

    private <T> T guarded(SourceFile file, Reading<T> reading) throws IOException {
        try {
            // Native code does not notice that its task is being cancelled.
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
            return reading.read();
        } catch (BadInputException unreadable) {
            if (kind == Kind.CLIP && unreadable.code().isUndecodable()) {
                clipDamaged = true;
            } else {
                bad.putIfAbsent(file.name(), new BadFrame(file.name(), unreadable.code(), unreadable.getMessage()));
            }
            throw new UnreadableFrameException(file.name() + ": " + unreadable.getMessage());
        } catch (IOException failure) {
            fault = failure;
            throw failure;
        }
    }

    /** A failure to read is the store's, while a failure to write a copy costs only the filter that asked for it. */
    private InputStream open(SourceFile file) throws IOException {
        return new ProxyInputStream(guarded(file, file.bytes()::get)) {
            @Override
            protected void handleIOException(IOException failure) throws IOException {
                fault = failure;
                throw failure;
            }
        };
    }

    private static Pixels cut(Pixels whole, PixelRequest.Region region) {
        int x = Math.max(0, region.x());
        int y = Math.max(0, region.y());
        int width = (int) Math.min(whole.width(), (long) region.x() + region.width()) - x;
        int height = (int) Math.min(whole.height(), (long) region.y() + region.height()) - y;
        checkArgument(
                region.width() > 0 && region.height() > 0 && width > 0 && height > 0,
                "%s has no pixel of the frame, which is %s x %s",
                region,
                whole.width(),
                whole.height());
        byte[] part = new byte[3 * width * height];
        for (int row = 0; row < height; row++) {
            whole.bytes().get(3 * ((y + row) * whole.width() + x), part, 3 * row * width, 3 * width);
        }
        return new Pixels(whole.originalWidth(), whole.originalHeight(), width, height, ByteBuffer.wrap(part));
    }
}
