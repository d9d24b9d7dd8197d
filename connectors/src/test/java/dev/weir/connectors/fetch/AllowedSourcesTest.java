package dev.weir.connectors.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.reject.RejectCode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedSourcesTest {
    @TempDir
    Path dir;

    private AllowedSources allowed;

    @BeforeEach
    void makeFolders() throws IOException {
        Path north = Files.createDirectory(dir.resolve("north"));
        Path other = Files.createDirectory(dir.resolve("north2"));
        Files.createSymbolicLink(north.resolve("inside.jpg"), Files.createFile(north.resolve("a b+.jpg")));
        Files.createSymbolicLink(north.resolve("link.jpg"), Files.createFile(other.resolve("a.jpg")));
        Files.createSymbolicLink(north.resolve("door"), other);
        Files.createSymbolicLink(north.resolve("loop"), north.resolve("loop"));
        Files.createDirectories(north.resolve("hot/.weir"));
        Files.createSymbolicLink(north.resolve("stored.jpg"), Files.createFile(north.resolve("hot/a.jpg")));
        Path unmounted = Files.createDirectory(dir.resolve("unmounted"));
        allowed = new AllowedSources(
                List.of(north.toUri(), unmounted.toUri(), URI.create("s3://edge/north")),
                List.of(URI.create("s3://edge/north/spool")));
    }

    private AllowedSources.Place resolve(String uri) throws Exception {
        return allowed.resolve(uri.replace("DIR", dir.toString()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DIR/north2/a.jpg",
                "DIR/north/../north2/a.jpg",
                "file://DIR/north/%2e%2e/north2/a.jpg",
                "file:DIR/north/..%2Fnorth2/a.jpg",
                "DIR/north/link.jpg",
                "DIR/north/door/a.jpg",
                "file://elsewhere.invalidDIR/north/inside.jpg",
                "DIR/north/hot/a.jpg",
                "DIR/north/stored.jpg",
                "s3://edge/north/spool/a.jpg",
                "s3://edge/north//spool/a.jpg",
                "s3://edge/north2/a.jpg",
                "s3://edge2/north/a.jpg",
                "s3://edge/north/../a.jpg",
                "s3://edge/north/%2E%2E%2Fa.jpg",
                "s3://edge/north/..\\a.jpg",
                "s3://me:hunter2@edge/north/a.jpg",
                "https://edge.invalid/north/a.jpg?signature=hunter2",
                "jar:file:DIR/north/inside.jpg"
            })
    void refusesAllElse(String uri) {
        assertThatThrownBy(() -> resolve(uri))
                .hasFieldOrPropertyWithValue("code", RejectCode.SOURCE_NOT_ALLOWED)
                .hasMessageContaining("allowed_sources")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DIR/north/a b+.jpg",
                "file://DIR/north/a%20b+.jpg",
                "FILE:DIR/north/x/../a b+.jpg",
                "DIR/north/inside.jpg"
            })
    void allowsFilesBelowAFolder(String uri) throws Exception {
        assertThat(resolve(uri))
                .hasFieldOrPropertyWithValue("real", dir.toRealPath().resolve("north/a b+.jpg"));
    }

    @Test
    void aFolderInsideTheHomeIsReadIfItIsNamedItself() throws Exception {
        Files.createDirectory(dir.resolve(".weir"));

        assertThat(resolve("DIR/north/inside.jpg")).isInstanceOf(AllowedSources.LocalFile.class);
    }

    @Test
    void allowsKeysBelowAPrefix() throws Exception {
        assertThat(resolve("s3://edge/north/a%20b+.jpg"))
                .isEqualTo(new AllowedSources.S3Object("edge", "north/a b+.jpg"));
    }

    @Test
    void tellsAMissingFileFromAMissingDiskAndAnImpossiblePath() {
        assertThatThrownBy(() -> resolve("DIR/north/b.jpg")).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> resolve("DIR/unmounted/b.jpg"))
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContaining("mounted?");
        for (String impossible : List.of("loop", "inside.jpg/b.jpg", "n".repeat(300))) {
            assertThatThrownBy(() -> resolve("DIR/north/" + impossible))
                    .hasFieldOrPropertyWithValue("code", RejectCode.UNREADABLE_FILE);
        }
    }
}
