package dev.weir.job;

import dev.weir.catalog.CatalogSettings;
import dev.weir.model.workflow.Workflow;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;

/**
 * Notices a cluster that stores the job, and with it the workflow's secrets, in a bucket of the warehouse or of a tier. It
 * is only a warning, since a bucket's policy may keep its readers out of that folder.
 */
final class SecretExposure {
    /** Flink also knows S3 as s3a and s3p. */
    private static final Pattern BUCKET = Pattern.compile("s3[ap]?://([^/]+)");

    private SecretExposure() {}

    static Optional<String> warning(Configuration cluster, Workflow workflow, CatalogSettings catalog) {
        return cluster.getOptional(HighAvailabilityOptions.HA_STORAGE_PATH)
                .flatMap(SecretExposure::bucketOf)
                .filter(bucket -> Stream.concat(
                                Stream.of(String.valueOf(catalog.warehouse())),
                                workflow.tiers().stream().map(tier -> tier.uri().toString()))
                        .anyMatch(place -> bucketOf(place).equals(Optional.of(bucket))))
                .map(bucket -> "Flink's high-availability files hold the workflow's secrets, and lie in the bucket "
                        + bucket + ", which readers of the catalog or of a tier use. Set "
                        + HighAvailabilityOptions.HA_STORAGE_PATH.key() + " to a bucket that only Flink can read.");
    }

    private static Optional<String> bucketOf(String place) {
        Matcher bucket = BUCKET.matcher(place);
        return bucket.lookingAt() ? Optional.of(bucket.group(1)) : Optional.empty();
    }
}
