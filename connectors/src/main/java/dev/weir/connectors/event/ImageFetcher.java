package dev.weir.connectors.event;

import dev.weir.connectors.s3.S3Clients;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.Failures;
import dev.weir.model.workflow.S3Spec;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Reads the images that events refer to, from the allowed sources alone. Threads can share it. */
public final class ImageFetcher implements Closeable {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(15);

    /** An image, and its path or key. */
    @SuppressWarnings("ArrayRecordComponent") // Handed on once, never compared.
    public record Image(String path, byte[] content) {}

    private final AllowedSources allowed;
    private final S3Spec s3Spec;
    private final long maxBytes;
    /** By bucket, the key that was last read. While it still can be, the credentials are not at fault. */
    private final Map<String, String> witnesses = new ConcurrentHashMap<>();

    private @Nullable S3Client s3;

    public ImageFetcher(List<URI> allowedSources, S3Spec s3Spec, long maxBytes) {
        this.allowed = new AllowedSources(allowedSources);
        this.s3Spec = s3Spec;
        this.maxBytes = maxBytes;
    }

    /**
     * Reads the image at {@code uri}.
     *
     * @param memory asked for the image's size before it is read; if it says no, the result is empty
     * @throws NoSuchFileException if its folder or bucket is there and the image is not
     * @throws AccessDeniedException if this image is refused while its source can be read
     * @throws IOException for any fault that may pass
     */
    public Optional<Image> fetch(String uri, LongPredicate memory) throws BadInputException, IOException {
        AllowedSources.Place place = allowed.resolve(uri);
        return place instanceof AllowedSources.S3Object object
                ? fetch(object, memory)
                : fetch((AllowedSources.LocalFile) place, memory);
    }

    @Override
    public synchronized void close() {
        if (s3 != null) {
            s3.close();
        }
    }

    private Optional<Image> fetch(AllowedSources.LocalFile file, LongPredicate memory)
            throws BadInputException, IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(file.real(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!attributes.isRegularFile()) {
            throw new BadInputException(RejectCode.UNREADABLE_FILE, file.path() + " is not a regular file");
        }
        try (InputStream in = Files.newInputStream(file.real(), LinkOption.NOFOLLOW_LINKS)) {
            return read(file.path().toString(), in, attributes.size(), memory);
        }
    }

    private Optional<Image> fetch(AllowedSources.S3Object object, LongPredicate memory)
            throws BadInputException, IOException {
        String uri = "s3://" + object.bucket() + "/" + object.key();
        try (ResponseInputStream<GetObjectResponse> in = s3().getObject(request -> request.bucket(object.bucket())
                .key(object.key())
                .overrideConfiguration(call -> call.apiCallTimeout(ANSWER_TIMEOUT)))) {
            witnesses.put(object.bucket(), object.key());
            Optional<Image> image = Optional.empty();
            try {
                image = read(uri, in, in.response().contentLength(), memory);
                return image;
            } finally {
                if (image.isEmpty()) {
                    in.abort(); // Closing would download the rest.
                }
            }
        } catch (NoSuchKeyException missing) {
            throw new NoSuchFileException(uri);
        } catch (RuntimeException failure) {
            if (failure instanceof S3Exception answer && isRefusal(answer) && canRead(object.bucket())) {
                throw new AccessDeniedException(uri, null, "HTTP " + answer.statusCode());
            }
            throw new IOException(uri + ": " + Failures.describe(failure));
        }
    }

    /** A key that the server will not take gets a 400, as does a request that merely timed out. */
    private static boolean isRefusal(S3Exception answer) {
        return answer.statusCode() == 403
                || (answer.statusCode() == 400
                        && !"RequestTimeout".equals(answer.awsErrorDetails().errorCode()));
    }

    private boolean canRead(String bucket) {
        String witness = witnesses.get(bucket);
        try {
            return witness != null
                    && s3().headObject(request -> request.bucket(bucket).key(witness))
                            .sdkHttpResponse()
                            .isSuccessful();
        } catch (SdkException failure) {
            return false;
        }
    }

    private Optional<Image> read(String path, InputStream in, long size, LongPredicate memory)
            throws BadInputException, IOException {
        EventParser.checkSize(path, size, maxBytes);
        if (!memory.test(size)) {
            return Optional.empty();
        }
        byte[] content = new byte[(int) size];
        if (in.readNBytes(content, 0, content.length) != size || in.read() >= 0) {
            throw new IOException(path + " changed while it was read");
        }
        return Optional.of(new Image(path, content));
    }

    private synchronized S3Client s3() {
        if (s3 == null) {
            s3 = S3Clients.open(s3Spec);
        }
        return s3;
    }
}
