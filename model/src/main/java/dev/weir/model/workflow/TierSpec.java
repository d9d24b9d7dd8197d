package dev.weir.model.workflow;

import java.io.Serializable;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A place for blobs, and the name of the link that leads to it.
 *
 * @param uri a folder, or an S3 prefix with no slash at its end
 * @param s3 the tier's own settings, else the workflow's
 * @param storageClass null for the bucket's default
 * @param capacityBytes null for no limit
 * @param described whether the job keeps a copy of the catalog in it
 */
public record TierSpec(
        String name,
        URI uri,
        String link,
        S3Spec s3,
        @Nullable String storageClass,
        @Nullable Long capacityBytes,
        Tiering tiering,
        boolean described)
        implements Serializable {
    public static TierSpec inFolder(String name, URI folder, String link) {
        return new TierSpec(name, folder, link, S3Spec.SDK_DEFAULTS, null, null, Tiering.NONE, true);
    }

    public TierSpec with(@Nullable Long capacity, Tiering policy) {
        return new TierSpec(name, uri, link, s3, storageClass, capacity, policy, described);
    }

    public TierSpec describing(boolean wanted) {
        return new TierSpec(name, uri, link, s3, storageClass, capacityBytes, tiering, wanted);
    }
}
