package dev.weir.app.console;

import static dev.weir.app.console.ServedConsole.bearer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.app.SatelliteRows;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.ledger.EventType;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.services.output.Json;
import dev.weir.testing.Scenes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The API on a catalog with no job. {@link ConsoleServerIT} has what the job then does. */
class ApiDispatcherIT extends WithSite {
    private final SatelliteRows archive = new SatelliteRows();
    private ServedConsole api;
    private String[] ann;

    @BeforeEach
    void serve() throws IOException {
        Stream.of("a", "b", "c").forEach(id -> archive.stored(SatelliteRows.rain(id), "cold"));
        archive.stored(SatelliteRows.ocean("a"), "hot");
        archive.spooled(SatelliteRows.rain("waits"), SatelliteRows.OLD);
        archive.execution("e1", SatelliteRows.THEN, EventType.ROLLOFF_WAITING);
        archive.events("e1", SatelliteRows.rain("c"), EventType.IDENTIFIED);
        archive.add(CatalogRow.of(new Reject(
                Scenes.RAIN, "/in/x", "x", 1, null, null, RejectCode.EMPTY_FILE, "it is empty", SatelliteRows.THEN)));
        archive.commit(site, SatelliteRows.BY_AGE);
        ann = bearer(ServedConsole.token(site, "ann"));
        api = new ServedConsole(site);
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void anEditedWorkflowIsNamedAndStopsApprovals() throws Exception {
        Path file = site.root.resolve("weir.yaml");
        Files.writeString(file, Files.readString(file).replace("minutes_old: 1", "minutes_old: 52560000"));

        JsonNode plan = api.read("api/rolloff/plan?collection=rain").json();

        assertThat(plan.get("deletions").asInt()).isEqualTo(3);
        assertThat(plan.at("/by_file/by_rule/science_date").asText()).isEqualTo("0");
        assertThat(api.read("api/overview").json().at("/agreement/message").asText())
                .contains("granule_invalidations[1]");
        assertThat(api.post("api/operations/e1/approve", "", ann).body()).contains("Nothing can be approved");
        assertThat(site.count("ledger WHERE event = 'approved'")).isZero();
    }

    @Test
    void everyAnswerIsAsTheDocumentSays() throws Exception {
        JsonNode document = api.read("openapi.json").json();
        String lease = api.post("api/granules/populate", "{'select': {'granules': ['b']}}", ann)
                .json()
                .get("operation_id")
                .asText();
        String b = "{'select': {'granules': ['b']}}";
        Set<String> tried = new HashSet<>(Set.of("/api/blob"));
        for (List<String> call : List.of(
                List.of("/api/granules/populate", "{'select': {'where': 'tier IS NOT NULL'}, 'lease': '2 hours'}"),
                List.of("/api/granules/hold", b),
                List.of("/api/granules/move", "{'select': {'granules': ['b']}, 'to': 'hot'}"),
                List.of("/api/granules/reprocess", "{'select': {'granules': ['b']}, 'reroute': true}"),
                List.of("/api/session"),
                List.of("/api/overview"),
                List.of("/api/transfers"),
                List.of("/api/freshness"),
                List.of("/api/workflow"),
                List.of("/api/rolloff/plan?collection=rain&at=%2B1d"),
                List.of("/api/granules"),
                List.of("/api/timeline"),
                List.of("/api/facets"),
                List.of("/api/granule?id=b"),
                List.of("/api/sql", "{'query': 'FROM live_granules'}"),
                List.of("/api/operations"),
                List.of("/api/operations/{id}"),
                List.of("/asyncOperations/{id}"),
                List.of("/api/rejects"),
                List.of("/api/rejects/redrive", "{}"),
                List.of("/api/granules/unhold", b),
                List.of("/api/granules/unpin", b),
                List.of("/api/granules/delete", b),
                List.of("/granules/bulkDelete", "{'granules': ['b']}"),
                List.of("/api/operations/{id}/approve", ""),
                List.of("/api/operations/{id}/cancel", ""),
                List.of("/api/rolloff/run", "{'collection': 'rain'}"),
                List.of("/api/rolloff/resume", ""),
                List.of("/api/leases/{id}/extend", "{'by': '1d'}"),
                List.of("/api/leases/{id}/release", ""))) {
            String route = call.get(0).replaceFirst("\\?.*", "");
            String path = call.get(0).replace("{id}", route.contains("leases") ? lease : "e1");
            ServedConsole.Answer answer = call.size() == 1 ? api.read(path) : api.post(path, call.get(1), ann);
            JsonNode body = answer.json();
            ObjectNode schema = document.get("paths")
                    .get(route)
                    .elements()
                    .next()
                    .at("/responses/" + answer.status() + "/content/application~1json/schema")
                    .deepCopy();
            schema.set("components", document.get("components"));
            document.at("/components/schemas").forEach(each -> {
                if (each.has("properties")) {
                    ((ObjectNode) each).put("additionalProperties", false);
                }
            });

            assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                            .getSchema(schema)
                            .validate(body))
                    .as(path)
                    .isEmpty();
            tried.add(route);
        }
        assertThat(tried).containsExactlyInAnyOrderElementsOf(document.get("paths")::fieldNames);
        assertThat(site.column("SELECT DISTINCT actor FROM ledger WHERE event_time > now() - INTERVAL 1 HOUR"))
                .containsExactly("ann");
        // An alarm's text holds a lag, which may grow between the two.
        await().atMost(Site.PATIENCE).untilAsserted(() -> {
            JsonNode overview = api.read("api/overview").json();
            JsonNode status = ((ObjectNode) overview.get("status")).set("workflow", overview.get("agreement"));
            assertThat(status).isEqualTo(site.weir("status", "--json").json());
        });
    }

    @Test
    void cumulusDeletesInBulkAndFollowsTheOperation() throws Exception {
        assertThat(api.post("granules/bulkDelete", "{'granules': ['a']}", ann).body())
                .contains("ocean/13 and rain/13");
        assertThat(api.post("granules/bulkDelete", "{'granules': ['b', 'nowhere']}", ann)
                        .body())
                .contains("Nothing was changed");

        ServedConsole.Answer accepted = api.post(
                "granules/bulkDelete",
                "{'granules': ['b', {'granuleId': 'a', 'collectionId': 'rain___13'}], 'forceRemoveFromCmr': true, 'concurrency': 9}",
                ann);

        String id = accepted.json().get("id").asText();
        assertThat(accepted.status()).isEqualTo(202);
        assertThat(site.column(
                        "SELECT collection || ' ' || granule_id FROM operation_granules WHERE operation_id <> 'e1'"))
                .containsExactlyInAnyOrder("rain a", "rain b");
        assertThat(api.read("asyncOperations/" + id).body()).contains("RUNNING", "Bulk Granule Delete");
        api.post("api/operations/" + id + "/cancel", "", ann).json();
        assertThat(api.read("asyncOperations/" + id).json().get("status").asText())
                .isEqualTo("TASK_FAILED");
        assertThat(api.read("asyncOperations/nowhere").status()).isEqualTo(404);
    }

    @Test
    void aWrongRequestIsToldItsCause() throws Exception {
        Map<String, ServedConsole.Answer> answers = new LinkedHashMap<>();
        answers.put("teir is unknown here", api.read("api/granules?teir=hot"));
        answers.put("priority has the wrong type", api.read("api/granules?priority=first"));
        answers.put("limit takes a number from 1 to 1000", api.read("api/granules?limit=5000"));
        answers.put("from: ", api.read("api/granules?from=03/04/2027"));
        answers.put("is not JSON", api.post("api/granules/hold", "{", ann));
        answers.put("nesting depth", api.post("api/granules/hold", "[".repeat(5000), ann));
        answers.put("select is missing", api.post("api/granules/hold", "{}", ann));
        answers.put("either granules", api.post("api/granules/hold", "{'select': {}}", ann));
        answers.put(
                "not duckdb_settings()",
                api.post("api/granules/hold", "{'select': {'where': 'EXISTS (FROM duckdb_settings())'}}", ann));
        answers.put("lease: ", api.post("api/granules/populate", "{'select': {'granules': ['b']}, 'lease': '5'}", ann));
        answers.put(
                "Populate its granule first",
                api.read("api/blob?collection=rain&version=13&id=b&revision=1&blob=data.nc"));
        answers.put(
                "has no copy of",
                api.read("api/blob?collection=rain&version=13&id=b&revision=1&blob=../../catalog.db"));
        answers.put("/openapi.json lists", api.read("api/nothing"));

        for (Map.Entry<String, ServedConsole.Answer> answer : answers.entrySet()) {
            assertThat(answer.getValue().status()).as(answer.getKey()).isBetween(400, 409);
            assertThat(Json.MAPPER
                            .readTree(answer.getValue().body())
                            .get("message")
                            .asText())
                    .contains(answer.getKey());
        }
    }

    @Test
    void aRequestSeesWhatWasCommittedBeforeIt() throws Exception {
        assertThat(api.read("api/granules?collection=rain/13&tier=cold")
                        .json()
                        .get("total")
                        .asInt())
                .isEqualTo(3);

        archive.stored(SatelliteRows.rain("d"), "cold");
        archive.commit(site, SatelliteRows.BY_AGE);
        assertThat(api.read("api/granules?collection=rain&tier=cold")
                        .json()
                        .get("total")
                        .asInt())
                .isEqualTo(4);

        api.post("api/granules/hold", "{'select': {'granules': ['d']}}", ann).json();
        assertThat(api.read("api/granules?id=D", ApiDispatcher.HURRY, "1")
                        .json()
                        .at("/granules/0/held")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void aQuickLookAtAGranuleLeavesOutOnlyItsPlaceInTheQueue() throws Exception {
        JsonNode quick = api.read("api/granule?id=waits&quick=true").json().at("/explanation/blobs/0");
        JsonNode full = api.read("api/granule?id=waits").json().at("/explanation/blobs/0");

        assertThat(((ObjectNode) quick).remove("waits").asText()).isEqualTo("it is in a queue");
        assertThat(((ObjectNode) full).remove("waits").asText()).isEqualTo("it is first on the link uplink");
        assertThat(quick).isEqualTo(full);
    }
}
