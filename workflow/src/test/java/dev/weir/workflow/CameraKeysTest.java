package dev.weir.workflow;

import static dev.weir.workflow.WorkflowLoaderTest.load;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.workflow.CameraClock;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.PluginSpec;
import dev.weir.model.workflow.Preset;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.Tiering;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CameraKeysTest {
    private static final String COLLECTION = "collections:\n  - name: gate\n    source: {folder: in}\n    ";

    @Test
    void modelsClocksAndClassesAreRead() {
        CollectionSpec gate = load(COLLECTION + """
                camera:
                      preset: Frigate
                      cameras: {North: {timezone: utc, clock_offset: -1h30m}, "01": {clock_offset: +5s}}
                      model: {path: ./m.onnx, layout: YOLOX, labels: ./labels.txt}
                      person_model: {path: p.onnx, layout: ultralytics, labels: [person], input_size: 320}
                    tiering: {hot: {after: 1d, to: cold, transform: {jar: own.jar, class: a.B, options: {n: 01}}}}
                """).collections().get(0);

        CameraSpec camera = gate.camera();
        assertThat(camera.preset()).isEqualTo(Preset.FRIGATE);
        assertThat(camera.clockOf("NORTH")).isEqualTo(new CameraClock(ZoneId.of("UTC"), Duration.ofMinutes(-90)));
        assertThat(camera.clockOf("01")).isEqualTo(new CameraClock(null, Duration.ofSeconds(5)));
        assertThat(camera.model())
                .isEqualTo(
                        new ModelSpec.Onnx(file("m.onnx"), ModelSpec.Layout.YOLOX, List.of(), file("labels.txt"), 0));
        assertThat(camera.personModel())
                .isEqualTo(
                        new ModelSpec.Onnx(file("p.onnx"), ModelSpec.Layout.ULTRALYTICS, List.of("person"), null, 320));
        PluginSpec own = new PluginSpec(file("own.jar"), "a.B", Map.of("n", "01"));
        assertThat(gate.tiering().get("hot"))
                .isEqualTo(new Tiering(Duration.ofDays(1), "cold", false, Reduction.by(own), own, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            camera: {model: {path: m.onnx}}                           | layout: is missing; write yolox or ultralytics
            camera: {model: {path: m.onnx, layout: yolov8}}           | is not yolox or ultralytics
            camera: {model: {labels: [a]}}                            | path: is missing
            camera: {model: m.onnx}                                   | must hold keys and values, such as "path
            camera: {model: {jar: a.jar}}                             | class: is missing
            camera: {model: {jar: a.jar, class: a.B, layout: yolox}}  | layout: does not go with your own class
            camera: {person_model: {built_in: true, path: m.onnx}}    | built_in: does not go with
            camera: {preset: frigate, path_pattern: "{camera}/*"}     | does not go with path_pattern
            camera: {cameras: {a: {}, A: {}}}                         | is listed twice
            camera: {cameras: {a: {clock_offset: -3}}}                | clock_offset
            tiering: {hot: {after: 1d, to: cold, transform: {jar: a.jar, class: a.B, quality: 5}}} | quality: does not go with
            tiering: {hot: {after: 1d, to: cold, transform: {jar: a.jar, class: "a;b"}}} | must be a Java class
            """)
    void aMistakeIsNamed(String keys, String cause) {
        assertThatThrownBy(() -> load(COLLECTION + keys))
                .isInstanceOf(WorkflowException.class)
                .hasMessageContaining(cause);
    }

    private static URI file(String name) {
        return Path.of("/site", name).toUri();
    }
}
