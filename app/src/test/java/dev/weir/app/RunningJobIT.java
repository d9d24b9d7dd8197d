package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.net.InetAddresses;
import dev.weir.services.output.Json;
import dev.weir.testing.Folders;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that is left running, with its home inside the folder that it watches. */
class RunningJobIT extends WithSite {
    @Test
    void followsALiveCameraAndStopsCleanly() throws Exception {
        Path north = site.root.resolve("north");
        String port;
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = String.valueOf(taken.getLocalPort());
            Site.Result refused = site.weir("run", site.root.toString(), "--metrics-port", port);
            assertThat(refused.exit()).isEqualTo(1);
            assertThat(refused.err()).contains("Cannot serve metrics on port " + port + " of 127.0.0.1");
        }
        Site.Running run = site.start("run", ".", "--metrics-port", port);
        run.until(() -> site.weir("status", "--json").json().at("/job/flink_ui").isTextual());
        run.until(() -> call(URI.create("http://127.0.0.1:" + port), "GET", "/metrics")
                .body()
                .matches("(?s).*weir_sources_ready\\{[^\n]*} 1.*"));

        Site.Result second = site.weir("run", site.root.toString(), "--once");
        assertThat(second.exit()).isEqualTo(1);
        assertThat(second.err())
                .contains("Another weir run (process " + run.process().pid() + ")");
        theUiOnlyShows(URI.create(
                site.weir("status", "--json").json().at("/job/flink_ui").asText()));

        // One frame is half written while the others of its window arrive.
        DrawnCameras.write(north, 0, 1, i -> Arrays.copyOf(DrawnCameras.withPerson(i), 3000));
        DrawnCameras.write(north, 1, 21, DrawnCameras::withPerson);
        run.until(() -> Folders.filesIn(site.home.resolve("spool/inbox")).size() == 20);
        DrawnCameras.write(north, 0, 1, DrawnCameras::withPerson);
        run.until(() -> site.count("live_granules WHERE state = 'stored'") == 2);
        servesMetrics(port);

        Site.Result stopped = run.ctrlC();
        assertThat(stopped.exit()).isZero();
        assertThat(stopped.out()).contains("21 new frames, 2 granules cataloged");
        assertThat(stopped.err()).doesNotContain("org.apache");
        assertThat(site.home.resolve("logs/weir.log"))
                .content()
                .contains("switched from state CREATED to RUNNING")
                .as("commits and decisions are logged as counts, and not row by row")
                .containsPattern("Routed \\d granules: \\[hot at priority 1( x 2)?]")
                .containsPattern("Committed \\d+ rows to .*ledger: .*STORED")
                .doesNotContain("STORED, STORED", "SPOOL_FREED, SPOOL_FREED");
        assertThat(site.weir("status").out()).contains("Job: not running");
        assertThat(site.runOnce(site.root).get("frames").asInt())
                .as("its own thumbnails are no input")
                .isZero();
        Audit.everyFrameStoredOnce(site, north);
    }

    @ParameterizedTest
    @CsvSource({
        "--metrics-port=0, takes a number from 1 to 65535",
        "--metrics-port=65536, takes a number from 1 to 65535",
        "--metrics-host=127.0.0.1, --metrics-host needs --metrics-port"
    })
    void refusesMetricsThatItCannotServe(String option, String message) {
        Site.Result result = site.weir("run", site.root.toString(), option);

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains(message);
    }

    /** Under the names that a cluster gives them. The one for rejects comes with the first reject. */
    private static void servesMetrics(String port) throws Exception {
        URI endpoint = URI.create("http://127.0.0.1:" + port);
        List<String> series = Monitoring.metricNames().stream()
                .filter(name -> !name.endsWith("weir_rejects"))
                .map(name -> "\n" + name + "{")
                .toList();
        await().atMost(Site.PATIENCE)
                .untilAsserted(
                        () -> assertThat(call(endpoint, "GET", "/metrics").body())
                                .contains(series)
                                .contains("job_name=\"Weir: local\"", "camera=\"north\""));
        // Linux would refuse a second loopback address the port if the job listened on every interface.
        new ServerSocket(endpoint.getPort(), 1, InetAddresses.forString("127.0.0.2")).close();
    }

    private static void theUiOnlyShows(URI ui) throws Exception {
        assertThat(ui.getHost()).isEqualTo("127.0.0.1");
        assertThat(call(ui, "GET", "/").body()).contains("Apache Flink");
        String job = Json.MAPPER
                .readTree(call(ui, "GET", "/jobs").body())
                .at("/jobs/0/id")
                .asText();
        assertThat(call(ui, "GET", "/jobs/" + job).body())
                .contains(
                        "Admission",
                        "Partitioner",
                        "DataReader",
                        "object_detector",
                        "human_detector",
                        "PriorityRouter");
        assertThat(call(ui, "GET", "/jobs/" + job + "/checkpoints/config").body())
                .contains("RocksDB");
        for (String[] change : new String[][] {
            {"POST", "/jars/upload"},
            {"POST", "/jobs"},
            {"PATCH", "/jobs/" + job},
            {"POST", "/jobs/" + job + "/savepoints"},
            {"GET", "/jobs/" + job + "/yarn-cancel"},
            {"DELETE", "/cluster"}
        }) {
            assertThat(call(ui, change[0], change[1]).statusCode())
                    .as(change[1])
                    .isEqualTo(403);
        }
    }

    private static HttpResponse<String> call(URI ui, String method, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(ui.resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
