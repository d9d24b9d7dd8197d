package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.job.JobParts;
import dev.weir.job.WeirJob;
import dev.weir.services.check.FilterInspector;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import dev.weir.services.store.StoreSurvey;
import dev.weir.services.store.WorkflowStores;
import dev.weir.testing.Prerequisites;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The place of a stored home, and the job on it. */
abstract class WithStoredHome {
    /** Iceberg's paths are absolute, so a home opens only where it was written. */
    static final Path PLACE = Path.of("/tmp/weir-stored-home");

    static final Path ARCHIVES = Prerequisites.checkout().resolve("app/src/test/stored-homes");
    private static final String WORKFLOW = """
            catalog_retention: %s
            links: {post: {mode: %s}}
            tiers: [{name: hot, capacity: 1 GB}, {name: cold, link: post}]
            collections:
              - {name: gate, source: {folder: ./cameras}, camera: {timezone: UTC}}
              - name: RAIN
                source: {folder: ./provider}
                granules: {}
                granule_invalidations: [{type: science_date, maximum_minutes_old: 50000000}]
            """;

    /** A home that has this file has the filter {@code size} in its last collection. */
    static final Path FILTER = PLACE.resolve("size.py");

    private static final String FILTERS = """
                filters: [{id: size, python: "./size.py:size"}]
            """;

    static final String FACTS = """
            SELECT concat_ws(' ', granule_id, revision, state, tier, held, frame_count, size_bytes) FROM live_granules
            UNION ALL SELECT concat_ws(' ', granule_id, frame, label) FROM detections
            UNION ALL SELECT concat_ws(' ', uri, sha256) FROM copies
            UNION ALL SELECT concat_ws(' ', source, code) FROM open_rejects
            UNION ALL SELECT concat_ws(' ', granule_id, filter_id, fingerprint, status, newest, column_values, row_values) FROM results
            ORDER BY 1
            """;

    Site site;

    @BeforeEach
    void clearThePlace() throws IOException {
        Files.createDirectories(PLACE);
        MoreFiles.deleteDirectoryContents(PLACE, RecursiveDeleteOption.ALLOW_INSECURE);
        site = new Site(PLACE);
    }

    @AfterEach
    void removeThePlace() throws Exception {
        site.close();
        MoreFiles.deleteRecursively(PLACE, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    static Path workflow(String retention, String mode) throws IOException {
        return Files.writeString(
                PLACE.resolve("weir.yaml"),
                WORKFLOW.formatted(retention, mode) + (Files.exists(FILTER) ? FILTERS : ""));
    }

    static MiniCluster cluster() throws Exception {
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(WeirJob.defaultSettings().set(RestOptions.BIND_PORT, "0"))
                .setCommonBindAddress("127.0.0.1")
                .build());
        cluster.start();
        return cluster;
    }

    JobID submit(MiniCluster cluster, Path workflow, SavepointRestoreSettings from) throws Exception {
        WorkflowText text = WorkflowText.read(workflow);
        Deployment deployment = FilterInspector.inspect(Deployment.of(new Home(site.home), text), text);
        StoreSurvey.beforeJob(new WorkflowStores(deployment.workflow(), deployment.catalogSettings(), Instant.now()));
        // As flink run passes it, with no leave to pass over state.
        Configuration settings = WeirJob.defaultSettings();
        SavepointRestoreSettings.toConfiguration(from, settings);
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings).setParallelism(1);
        WeirJob.build(env, JobParts.of(deployment.workflow(), deployment.catalogSettings(), false), 1);
        JobGraph graph = env.getStreamGraph().getJobGraph();
        assertThat(graph.getSavepointRestoreSettings().getRestorePath()).isEqualTo(from.getRestorePath());
        return cluster.submitJob(graph).get().getJobID();
    }

    static void tar(String... arguments) throws Exception {
        assertThat(new ProcessBuilder(Lists.asList("tar", arguments))
                        .directory(PLACE.toFile())
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
    }
}
