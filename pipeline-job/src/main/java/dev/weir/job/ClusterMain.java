package dev.weir.job;

import static com.google.common.base.Preconditions.checkArgument;

import dev.weir.catalog.CatalogSettings;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.check.FilterInspector;
import dev.weir.services.check.WorkflowWarnings;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import dev.weir.services.store.StoreSurvey;
import dev.weir.services.store.WorkflowStores;
import dev.weir.workflow.WorkflowText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The main class of {@code weir-job.jar}, for a Flink cluster in session or application mode. */
public final class ClusterMain {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMain.class);
    private static final String USAGE = "Usage: flink run weir-job.jar --config weir.yaml [--home SHARED_FOLDER]"
            + "; with standalone-job, write --workflow for --config";
    /** Stands for the home where none is given, so that whatever would lie in it can be told. */
    private static final Path NO_HOME = Path.of("/no-weir-home");

    /** Flink's standalone-job takes --config for its own --configDir, so there it needs the other name. */
    @Option(names = {"--config", "--workflow"})
    private @Nullable Path config;

    @Option(names = "--home")
    private @Nullable Path home;

    private ClusterMain() {}

    public static void main(String[] args) throws Exception {
        ClusterMain options = new ClusterMain();
        CommandLine parser = new CommandLine(options).setUnmatchedArgumentsAllowed(true);
        checkArgument(parser.parseArgs(args).unmatched().isEmpty(), USAGE);
        JobParts parts = options.parts();
        if (options.home != null) {
            Files.createDirectories(options.home);
        }
        StoreSurvey.beforeJob(new WorkflowStores(
                parts.workflow(), parts.catalog(), parts.clock().instant()));
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Map<String, String> cluster = env.getConfiguration().toMap();
        SecretExposure.warning(Configuration.fromMap(cluster), parts.workflow(), parts.catalog())
                .ifPresent(LOG::warn);
        env.configure(withDefaults(Configuration.fromMap(cluster)));
        WeirJob.build(env, parts, env.getParallelism());
        env.execute(WeirJob.nameOf(parts.workflow()));
    }

    /** What the cluster or the command line sets comes before Weir's defaults. */
    static Configuration withDefaults(Configuration cluster) {
        Configuration settings = WeirJob.defaultSettings();
        settings.addAll(cluster);
        return settings;
    }

    private JobParts parts() {
        if (config == null) {
            throw new IllegalArgumentException(USAGE);
        }
        Path defaults = home == null ? NO_HOME : home.toAbsolutePath().normalize();
        WorkflowText text = WorkflowText.read(config);
        Deployment unasked = Deployment.of(new Home(defaults), text);
        CatalogSettings catalog = unasked.catalogSettings();
        requireNothingIn(NO_HOME, unasked.workflow(), catalog);
        Workflow workflow = FilterInspector.inspect(unasked, text).workflow();
        WorkflowWarnings.of(workflow).forEach(LOG::warn);
        return JobParts.of(workflow, catalog, false)
                .loadedFrom(config.toAbsolutePath().normalize(), defaults);
    }

    /** Each machine would make a folder of its own, and the only copy of a blob would go when the machine does. */
    static void requireNothingIn(Path home, Workflow workflow, CatalogSettings catalog) {
        Map<String, Object> places = new LinkedHashMap<>();
        places.put("catalog.uri", catalog.properties().getOrDefault("uri", ""));
        places.put("catalog.warehouse", String.valueOf(catalog.warehouse()));
        places.put("spool.uri", workflow.spool().uri());
        workflow.tiers().forEach(tier -> places.put("the uri of tier " + tier.name(), tier.uri()));
        places.values().removeIf(place -> !place.toString().contains(home + "/"));
        checkArgument(
                places.isEmpty(),
                "On a cluster, all of Weir's data must lie where every machine can reach it. Set %s in the workflow, or"
                        + " give --home a folder that all machines share.",
                String.join(", ", places.keySet()));
    }
}
