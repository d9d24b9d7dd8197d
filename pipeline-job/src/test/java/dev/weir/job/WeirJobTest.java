package dev.weir.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.catalog.CatalogSettings;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.Workflow;
import dev.weir.workflow.WorkflowLoader;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The uids and names of the real graph. */
class WeirJobTest {
    private static final String CAMERAS = "{name: gate, source: {folder: gate, after_stored: delete}}";
    private static final String GRANULES = "{name: RAIN, source: {folder: rain}, granules: {}}";

    @TempDir
    Path home;

    @Test
    void everyOperatorHasTheStateFormatInItsUidAndAReadableName() throws IOException {
        Collection<StreamNode> operators = operatorsOf(CAMERAS + ", " + GRANULES);

        assertThat(operators)
                .extracting(StreamNode::getTransformationUID)
                .doesNotHaveDuplicates()
                .allMatch(uid -> uid.matches("[a-z0-9_-]+@" + StateFormat.VERSION));
        assertThat(operators)
                .extracting(StreamNode::getOperatorName)
                // A filter's operator has that filter's id.
                .allMatch(name -> name.matches("[A-Z][A-Za-z ,:()-]+")
                        || FilterGraph.FOR_FOOTAGE.ids().contains(name.replaceFirst(" \\(after [a-z_]+\\)", "")))
                .as("the names that Flink gives by itself")
                .noneMatch(name -> name.matches("(Co-)?(Keyed-?)?(Map|Flat Map|Filter|Process)"));
    }

    /**
     * The read-back delivers each row once, so an operator that came later than a savepoint would never learn the
     * earlier rows. Raise {@link StateFormat#VERSION} with any change to this list.
     */
    @ParameterizedTest
    @ValueSource(strings = {CAMERAS, GRANULES})
    void everyWorkflowHasAllOperatorsThatIndexTheCatalog(String collection) throws IOException {
        assertThat(operatorsOf(collection))
                .filteredOn(operator -> operator.getStateKeySerializer() != null
                        || operator.getOperatorName().matches(".*read-back|Lag meter|Monitor"))
                .extracting(StreamNode::getTransformationUID)
                .containsExactlyInAnyOrder(
                        "read-back@4",
                        "admission@4",
                        "granule-admission@4",
                        "granule-reader@4",
                        "scan-times@4",
                        "lifecycle@4",
                        "transfers@4",
                        "capacity@4",
                        "cross-collection@4",
                        "operations@4",
                        "responses@4",
                        "redrives@4",
                        "lag-meter@4",
                        "monitor@4");
    }

    private Collection<StreamNode> operatorsOf(String collections) throws IOException {
        Path file = Files.writeString(home.resolve("weir.yaml"), "collections: [" + collections + "]");
        Workflow workflow = WorkflowLoader.load(WorkflowText.read(file), home, Map.of());
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(WeirJob.defaultSettings()).setParallelism(1);
        WeirJob.build(env, JobParts.of(workflow, CatalogSettings.of(Map.of(), S3Spec.SDK_DEFAULTS, home), false), 1);
        return env.getStreamGraph().getStreamNodes();
    }
}
