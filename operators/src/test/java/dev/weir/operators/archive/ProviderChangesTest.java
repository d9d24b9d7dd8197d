package dev.weir.operators.archive;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.notice.Notice;
import dev.weir.model.notice.RemoteFile;
import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.RejectCode;
import dev.weir.testing.Scenes;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A provider deletes a granule from CMR, or announces one key from two buckets. */
class ProviderChangesTest extends WithArchive {
    private static final SceneTimes TIMES = new SceneTimes(NOON, NOON, NOON, false);

    @Test
    void theSameKeyFromAnotherBucketIsRejectedAndFromItsOwnIsARevision() throws Exception {
        archive = new Archive(rain(Duration.ZERO));
        // As the first version recorded it, with no bucket but that in its URI.
        archive.deliver(Scenes.notice(Scenes.RAIN, "k", "first", NOON, TIMES));
        archive.settle();
        archive.restart(null);

        archive.deliver(fromBucket("other", "second"));
        archive.settle();
        assertThat(archive.objects()).containsExactly("k r1");
        assertThat(archive.rejects()).singleElement().satisfies(reject -> {
            assertThat(reject.code()).isEqualTo(RejectCode.BUCKET_CLASH);
            assertThat(reject.message()).contains("bucket other", "bucket provider");
        });

        archive.deliver(fromBucket("provider", "third"));
        archive.settle();
        assertThat(archive.objects()).containsExactly("k r2");
    }

    private static Notice fromBucket(String bucket, String content) {
        Notice like = Scenes.notice(Scenes.RAIN, "k", content, NOON.plusSeconds(60), TIMES);
        RemoteFile file = new RemoteFile("data.nc", List.of("s3://" + bucket + "/k.nc"), 3L, "MD5", content);
        return new Notice(Scenes.RAIN, "k", like.delivery(), like.edition(), TIMES, List.of(file), bucket);
    }
}
