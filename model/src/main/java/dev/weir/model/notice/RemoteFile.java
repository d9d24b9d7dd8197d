package dev.weir.model.notice;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A file at the provider.
 *
 * @param name unique within its granule
 * @param uris the places that hold it, never empty; each is absolute
 * @param sizeBytes null unless it is exact
 * @param checksumType in upper case, as in {@code MD5} or {@code SHA-512}; null if and only if the checksum is
 */
public record RemoteFile(
        String name,
        List<String> uris,
        @Nullable Long sizeBytes,
        @Nullable String checksumType,
        @Nullable String checksum) {
    private static final String S3 = "s3://";

    /** The first S3 bucket that holds one of these files, if any does. */
    public static @Nullable String bucketOf(List<RemoteFile> files) {
        return files.stream()
                .flatMap(file -> file.uris().stream())
                .filter(uri -> uri.startsWith(S3))
                .map(uri -> uri.substring(S3.length()).split("/", 2)[0])
                .findFirst()
                .orElse(null);
    }

    public boolean isCmrMetadata() {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.endsWith(".cmr.json") || lower.endsWith(".cmr.xml");
    }
}
