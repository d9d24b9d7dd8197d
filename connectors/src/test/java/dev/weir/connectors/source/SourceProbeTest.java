package dev.weir.connectors.source;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.weir.model.catalog.Tombstone;
import dev.weir.model.granule.GranuleKey;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceProbeTest {
    @TempDir
    Path root;

    @Test
    void inputThatIsPlainlyGoneCannotComeAgain() throws IOException {
        write("north/new.jpg", 40);

        assertThat(Stream.of("north/gone.jpg", "north/2026/gone.jpg", "removed/gone.jpg", "gone.jsonl:3#2"))
                .noneMatch(name -> mayReturn(name, false));
        assertThat(mayReturn("north/new.jpg", true)).as("overwritten").isFalse();
    }

    @Test
    void inputThatMayBeThereCan() throws IOException {
        Files.createDirectories(root.resolve("cameras/unmounted"));
        assertThat(mayReturn("gone.jpg", false)).as("in an empty folder").isTrue();
        write("all.jsonl", 40);

        assertThat(Stream.of("all.jsonl:3#2", "unmounted/a.jpg", "../earlier/a.jpg", "\uFFFD.jpg"))
                .allMatch(name -> mayReturn(name, false));
        assertThat(mayReturn("gone.jpg", false)).isFalse();
        write("done/moved.jpg", 0);
        assertThat(mayReturn("gone.jpg", false)).as("beside a file of its day").isTrue();
    }

    @Test
    void inputInARenamedFolderCan() throws IOException {
        write("gate/a.jpg", -40);

        assertThat(mayReturn("north/a.jpg", false)).isTrue();
        assertThat(mayReturn("north/b.jpg", false)).isFalse();
    }

    private void write(String name, int daysLater) throws IOException {
        Path file = root.resolve("cameras").resolve(name);
        MoreFiles.createParentDirectories(file);
        Files.setLastModifiedTime(Files.createFile(file), FileTime.from(NOON.plus(Duration.ofDays(daysLater))));
    }

    private boolean mayReturn(String name, boolean namesRecur) {
        List<String> sources =
                List.of(root.resolve("cameras").resolve(name).normalize().toString());
        return new SourceProbe(Samples.workflow(root, null, null))
                .test(new Tombstone(
                        new GranuleKey("gate", "1", "g", 1),
                        NOON.plusSeconds(60),
                        new Tombstone.Remains("north", null, "", Map.of(), sources, List.of(NOON), namesRecur),
                        false));
    }
}
