package dev.weir.connectors.capture;

import dev.weir.model.camera.Capture;
import dev.weir.model.camera.TimeSource;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.workflow.CameraSpec;
import java.io.IOException;
import java.io.InputStream;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a frame's camera and time. It keeps nothing between files, so threads can share it. */
public final class CaptureReader {
    private final String defaultCamera;
    private final ZoneId zone;
    private final @Nullable PathPattern pattern;

    public CaptureReader(String sourceFolderName, CameraSpec spec) {
        this.defaultCamera = Normalizer.normalize(sourceFolderName, Normalizer.Form.NFC);
        this.zone = spec.timezone();
        this.pattern = spec.pathPattern() == null ? null : PathPattern.parse(spec.pathPattern());
    }

    /**
     * Takes the time from EXIF, else from the path, else from {@code modified}.
     *
     * @param relativePath below the source folder, with {@code /} between its parts
     * @param content the file from its start; at most its first MiB is read, and it is left open
     * @throws BadInputException where the path does not match the pattern, or its date is needed and ambiguous
     * @throws IOException only where {@code content} itself fails
     */
    public Capture read(String relativePath, Instant modified, InputStream content)
            throws BadInputException, IOException {
        String path = Normalizer.normalize(relativePath, Normalizer.Form.NFC);
        PatternMatch match = pattern == null ? new PatternMatch(path, "", Map.of()) : pattern.match(path);
        FramePath byRule = FramePath.read(path, match.date().map(WrittenDate::of));
        String camera = match.camera().isEmpty() ? byRule.camera() : match.camera();
        Optional<WrittenTime> inPath = match.time().map(WrittenTime::of).or(byRule::time);

        Optional<ExifTime> exif = ExifTime.read(content);
        if (exif.isPresent()) {
            return capture(camera, withFraction(exif.get(), inPath), TimeSource.EXIF, modified);
        }
        match.requireRealDate();
        if (inPath.isPresent()) {
            return capture(camera, inPath.get().settle(path, modified), TimeSource.PATH, modified);
        }
        return capture(camera, StatedTime.of(modified), TimeSource.MODIFIED, modified);
    }

    /** Keeps the frames of a burst in order where only their names have sub-seconds. */
    private static StatedTime withFraction(ExifTime exif, Optional<WrittenTime> inPath) {
        if (exif.hasSubSeconds()) {
            return exif.time();
        }
        return inPath.stream()
                .flatMap(written -> written.readings().stream())
                .filter(exif.time()::sameSecondAs)
                .findFirst()
                .map(named -> exif.time().withNanos(named.local().get(ChronoField.NANO_OF_SECOND)))
                .orElse(exif.time());
    }

    private Capture capture(String camera, StatedTime time, TimeSource source, Instant modified) {
        return new Capture(camera.isEmpty() ? defaultCamera : camera, time.resolve(zone, modified), source, time.iso());
    }
}
