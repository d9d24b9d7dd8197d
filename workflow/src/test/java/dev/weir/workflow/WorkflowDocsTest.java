package dev.weir.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.model.routing.RouteCondition;
import dev.weir.model.routing.Router;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the schema and the manual to {@link WorkflowKeys}. With {@code -Dweir.updateDocs=true} it rewrites them. */
class WorkflowDocsTest {
    private static final Path MANUAL = Prerequisites.checkout().resolve("docs/reference/workflow.md");
    private static final String HEADER = "| key | value | default | meaning |\n| --- | --- | --- | --- |\n";

    @Test
    void theSchemaFileIsCurrent() throws IOException {
        assertCurrent(MANUAL.getParent().resolveSibling("workflow.schema.json"), WorkflowSchema.json());
    }

    @Test
    void theTableOfKeysIsCurrent() throws IOException {
        StringBuilder table = new StringBuilder(HEADER);
        for (WorkflowKey key : WorkflowKeys.all()) {
            if (key instanceof WorkflowKey.Setting<?> setting) {
                table.append(row(key, setting.kind().expected(), setting.fallback(), setting.description()));
            } else if (key instanceof WorkflowKey.Group group) {
                table.append(
                        row(key, group.shape().suffix.equals("[]") ? "a list" : "a map", null, group.description()));
            }
        }
        String manual = Files.readString(MANUAL);
        int start = manual.indexOf(HEADER);
        assertCurrent(MANUAL, manual.substring(0, start) + table + manual.substring(manual.indexOf("\n\n", start) + 1));
    }

    @Test
    void theManualNamesEveryColumnAndItsExamplesWork() throws IOException {
        String manual = Files.readString(MANUAL);

        assertThat(Router.columns()).allSatisfy(column -> assertThat(manual).contains("`" + column + "`"));
        assertThat(blocks(manual, "cel").get(0).lines())
                .isNotEmpty()
                .allSatisfy(when -> RouteCondition.compile(when, FilterGraph.FOR_FOOTAGE));
        assertThat(blocks(manual, "yaml")).isNotEmpty().allSatisfy(WorkflowLoaderTest::load);
    }

    @Test
    void theSchemaTakesGoodWorkflowsAndRefusesBadOnes() throws IOException {
        Schema schema =
                SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(WorkflowSchema.json());

        assertThat(schema.validate(WorkflowTemplate.text("in"), InputFormat.YAML))
                .isEmpty();
        for (String example : blocks(Files.readString(MANUAL), "yaml")) {
            assertThat(schema.validate(example, InputFormat.YAML)).isEmpty();
        }
        assertThat(schema.validate("{sight: a, spool: {capacity: 50}}", InputFormat.YAML))
                .extracting(error -> error.getKeyword())
                .containsExactlyInAnyOrder("additionalProperties", "required", "type");
    }

    private static String row(WorkflowKey key, String value, String fallback, String meaning) {
        String shown = key.required() ? "required" : fallback == null ? "" : "`" + fallback + "`";
        return "| `%s` | %s | %s | %s |\n".formatted(key.path(), value, shown, meaning);
    }

    private static List<String> blocks(String markdown, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(markdown)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static void assertCurrent(Path file, String expected) throws IOException {
        if (Boolean.getBoolean("weir.updateDocs")) {
            Files.writeString(file, expected);
        }
        assertThat(Files.readString(file))
                .as("%s; run this test with -Dweir.updateDocs=true to bring it up to date", file)
                .isEqualTo(expected);
    }
}
