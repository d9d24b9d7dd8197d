package dev.weir.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterMainTest {
    @Test
    void theClustersSettingsComeBeforeWeirs() {
        Configuration settings =
                ClusterMain.withDefaults(Configuration.fromMap(Map.of("execution.checkpointing.interval", "5 min")));

        assertThat(settings.get(CheckpointingOptions.CHECKPOINTING_INTERVAL)).hasMinutes(5);
        assertThat(settings.get(RestartStrategyOptions.RESTART_STRATEGY)).isEqualTo("fixed-delay");
        assertThat(settings.get(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS))
                .isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void refusesToKeepDataOnWhicheverMachineItRuns(@TempDir Path folder) throws IOException {
        Path config = Files.writeString(
                folder.resolve("weir.yaml"),
                "tiers: [{name: hot, uri: /shared/hot}, {name: cold}]\ncollections: [{name: a, source: {folder: in}}]");

        assertThatThrownBy(() -> ClusterMain.main(new String[] {"--config", config.toString()}))
                .hasMessageContaining(
                        "Set catalog.uri, catalog.warehouse, spool.uri, the uri of tier cold in the workflow");
    }

    @Test
    void saysHowToCallIt() {
        assertThatThrownBy(() -> ClusterMain.main(new String[] {"weir.yaml"}))
                .hasMessageContaining("--config weir.yaml");
    }
}
