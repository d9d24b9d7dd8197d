package dev.weir.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;

/** Things that some tests need from outside the checkout. A test skips without them, and fails where CI=true. */
public final class Prerequisites {
    private Prerequisites() {}

    public static Path checkout() {
        return Path.of(System.getProperty("weir.checkout")).toAbsolutePath().normalize();
    }

    /** A file or folder below {@code ../shared/data}. */
    public static Path sampleData(String relative) {
        Path path = checkout().resolveSibling("shared/data").resolve(relative);
        require(Files.exists(path), "the sample data in ../shared/data/" + relative);
        return path;
    }

    /** A program that {@code scripts/install-tools} installs. */
    public static Path program(String name) {
        Path path = checkout().resolve(".cache/tools/bin").resolve(name);
        require(Files.isExecutable(path), name + ", which scripts/install-tools installs");
        return path;
    }

    public static void require(boolean present, String what) {
        if (present) {
            return;
        }
        if ("true".equals(System.getenv("CI"))) {
            fail("This test needs " + what);
        }
        System.err.println("Skipped: this test needs " + what);
        abort("This test needs " + what);
    }
}
