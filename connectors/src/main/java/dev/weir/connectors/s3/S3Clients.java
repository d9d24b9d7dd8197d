package dev.weir.connectors.s3;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.workflow.S3Spec;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes S3 clients from a workflow's settings. */
public final class S3Clients {
    private S3Clients() {}

    public static S3Client open(S3Spec spec) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .forcePathStyle(requireNonNullElse(spec.pathStyle(), spec.endpoint() != null));
        if (spec.endpoint() != null) {
            builder.endpointOverride(spec.endpoint());
        }
        if (spec.region() != null) {
            builder.region(Region.of(spec.region()));
        }
        if (spec.accessKeyId() != null) {
            builder.credentialsProvider(StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(spec.accessKeyId(), spec.secretAccessKey())));
        }
        return builder.build();
    }
}
