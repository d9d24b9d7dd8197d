package dev.weir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.weir.services.output.Json;
import dev.weir.testing.Prerequisites;
import java.util.List;
import java.util.Map;

/** Runs this package's Python scripts on a site's home, as an analyst would from the folder of the notebooks. */
final class PythonScripts {
    private PythonScripts() {}

    /** By their names, the rows that PyIceberg reads from these tables. */
    static JsonNode readTables(Site site, List<String> tables) throws Exception {
        return run(site, "read_tables.py", tables);
    }

    /** By their names, the text and the number of plots that these notebooks show. */
    static JsonNode runNotebooks(Site site, String... names) throws Exception {
        return run(site, "run_notebooks.py", List.of(names));
    }

    private static JsonNode run(Site site, String script, List<String> arguments) throws Exception {
        List<String> command = Lists.newArrayList(
                Prerequisites.program("python").toString(),
                "-c",
                Resources.toString(Resources.getResource(PythonScripts.class, script), UTF_8));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Prerequisites.checkout().resolve("notebooks").toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment()
                .putAll(Map.of(
                        "WEIR_HOME", site.home.toString(),
                        "WEIR_COMMAND",
                                Prerequisites.checkout()
                                        .resolve("app/src/main/bin/weir")
                                        .toString(),
                        "WEIR_JAR",
                                Prerequisites.checkout()
                                        .resolve("app/target/weir.jar")
                                        .toString(),
                        "PYTHONDONTWRITEBYTECODE", "1"));
        Process process = builder.start();
        byte[] out = process.getInputStream().readAllBytes();
        assertThat(process.waitFor()).isZero();
        return Json.MAPPER.readTree(out);
    }
}
