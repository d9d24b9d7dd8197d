package dev.weir.model.workflow;

import java.io.Serializable;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** How to reach S3. What is null is left to the AWS SDK, with its usual variables, profiles and roles. */
public record S3Spec(
        @Nullable URI endpoint,
        @Nullable String region,
        @Nullable Boolean pathStyle,
        @Nullable String accessKeyId,
        @Nullable String secretAccessKey)
        implements Serializable {

    public static final S3Spec SDK_DEFAULTS = new S3Spec(null, null, null, null, null);

    /** Stands in for the SDK's own words, which can quote a line of a credentials file. */
    public static final String NO_CREDENTIALS =
            "found no credentials in the workflow, the AWS variables, the shared files or a role";

    public static boolean isS3(URI uri) {
        return "s3".equals(uri.getScheme());
    }

    @Override
    public String toString() {
        return "S3Spec[endpoint=" + endpoint + ", region=" + region + "]";
    }
}
