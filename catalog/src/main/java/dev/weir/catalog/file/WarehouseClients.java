package dev.weir.catalog.file;

import dev.weir.model.workflow.S3Spec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOAwsClientFactory;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * S3 clients for Iceberg's S3FileIO, from Iceberg's own properties. Its default factory needs a second HTTP client and
 * the SDKs of Glue, DynamoDB and KMS.
 */
public final class WarehouseClients implements S3FileIOAwsClientFactory {
    private static final long serialVersionUID = 1L;

    private final Map<String, String> properties = new HashMap<>();

    @Override
    public void initialize(Map<String, String> configured) {
        properties.putAll(configured);
        boolean ownServer = properties.containsKey(S3FileIOProperties.ENDPOINT)
                || System.getenv("AWS_ENDPOINT_URL_S3") != null
                || System.getenv("AWS_ENDPOINT_URL") != null;
        properties.putIfAbsent(S3FileIOProperties.PATH_STYLE_ACCESS, String.valueOf(ownServer));
    }

    @Override
    public S3Client s3() {
        S3FileIOProperties s3 = new S3FileIOProperties(properties);
        AwsClientProperties client = new AwsClientProperties(properties);
        return S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(3))
                        .socketTimeout(Duration.ofSeconds(15)))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .applyMutation(client::applyClientRegionConfiguration)
                .applyMutation(s3::applyEndpointConfigurations)
                .applyMutation(s3::applyServiceConfigurations)
                .credentialsProvider(credentials(s3, client))
                .applyMutation(s3::applySignerConfiguration)
                .build();
    }

    private static AwsCredentialsProvider credentials(S3FileIOProperties s3, AwsClientProperties client) {
        if (s3.isRemoteSigningEnabled()) {
            return AnonymousCredentialsProvider.create();
        }
        AwsCredentialsProvider chosen =
                client.credentialsProvider(s3.accessKeyId(), s3.secretAccessKey(), s3.sessionToken());
        return () -> {
            try {
                return chosen.resolveCredentials();
            } catch (RuntimeException mayQuoteAFile) {
                throw SdkClientException.create(S3Spec.NO_CREDENTIALS);
            }
        };
    }

    @Override
    public S3AsyncClient s3Async() {
        throw new UnsupportedOperationException("Weir does not include S3's analytics accelerator");
    }
}
