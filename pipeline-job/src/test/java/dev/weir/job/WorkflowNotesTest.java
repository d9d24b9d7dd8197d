package dev.weir.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.job.workflow.WorkflowLoader;
import dev.weir.job.workflow.WorkflowText;
import dev.weir.model.workflow.Workflow;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkflowNotesTest {
    @Test
    void namesLabelsThatTheModelNeverReports() {
        String text = """
                collections:
                  - name: gate
                    source: {folder: in}
                    camera: {timezone: UTC}
                    routes:
                      - {when: "counts.people > 0 || counts['traffic light'] > 0 || counts.size() > 2", priority: 1, tier: hot}
                      - {when: "counts.dog > 0 || counts['red deer'] > 0", priority: 1, tier: hot}
                """;
        Workflow workflow =
                WorkflowLoader.load(new WorkflowText(Path.of("weir.yaml"), text), Path.of("home"), Map.of());

        assertThat(WorkflowNotes.of(workflow))
                .satisfiesExactly(
                        note -> assertThat(note).contains("counts \"people\", which the model never reports"),
                        note -> assertThat(note).contains("\"red deer\""));
    }
}
