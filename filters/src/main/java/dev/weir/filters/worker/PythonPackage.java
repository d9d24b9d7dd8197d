package dev.weir.filters.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.weir.filters.content.ScratchFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Unpacks the Python package from Weir's jar, so that a worker needs nothing installed and always speaks this release's protocol. */
final class PythonPackage {
    private static final String RESOURCES = "python/";

    /** The package's own modules import one another with a leading dot, or by the package's name. */
    private static final Pattern IMPORT = Pattern.compile("(?m)^\\s*from (?:weir)?\\.(\\w+) import");

    private static @Nullable Path folder;

    private PythonPackage() {}

    /** The script that runs a filter. */
    static synchronized Path worker() throws IOException {
        // A system may clear its temporary folder while Weir runs.
        if (folder == null || !Files.exists(folder.resolve("_worker.py"))) {
            Path parent = ScratchFolders.create();
            Path unpacked = Files.createDirectory(parent.resolve("weir"));
            Stream.of(parent, unpacked).forEach(path -> path.toFile().deleteOnExit());
            for (String module : List.of("__init__", "testing", "_worker")) {
                unpack(module, unpacked);
            }
            folder = unpacked;
        }
        return folder.resolve("_worker.py");
    }

    /** A jar cannot be listed as a folder can, so each module brings those that it imports. */
    private static void unpack(String module, Path into) throws IOException {
        Path file = into.resolve(module + ".py");
        if (!Files.exists(file)) {
            String source =
                    Resources.toString(Resources.getResource(PythonPackage.class, RESOURCES + module + ".py"), UTF_8);
            Files.writeString(file, source).toFile().deleteOnExit();
            for (Matcher imported = IMPORT.matcher(source); imported.find(); ) {
                unpack(imported.group(1), into);
            }
        }
    }
}
