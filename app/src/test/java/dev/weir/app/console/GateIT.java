package dev.weir.app.console;

import static dev.weir.app.console.Served.bearer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.Archive;
import dev.weir.app.WithSite;
import dev.weir.testing.Folders;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who may read, and who may change. */
class GateIT extends WithSite {
    private static final String HOLD = "{'select': {'granules': ['a']}}";

    @BeforeEach
    void fill() throws IOException {
        Archive archive = new Archive();
        archive.stored(Archive.rain("a"), "cold");
        archive.commit(site, Archive.BY_AGE);
    }

    @Test
    void noChangeIsMadeWithoutAFullTokenOrFromAnotherOrigin() throws Exception {
        String full = Served.token(site, "Ann Lee");
        String reader = Served.token(site, "wall display", "--read-only");
        String revoked = Served.token(site, "gone");
        long rows = site.count("ledger");
        try (Served api = new Served(site, false)) {
            site.weir("token", "revoke", "GONE");
            List<String> changes = dev.weir.app.console.api.Routes.all().stream()
                    .filter(route -> route.kind().changes())
                    .map(route -> route.path().replace("{id}", "x"))
                    .toList();
            assertThat(changes).hasSizeGreaterThan(10);
            for (String path : changes) {
                assertThat(List.of(
                                api.post(path, HOLD).status(),
                                api.post(path, HOLD, bearer("weir_guess")).status(),
                                api.post(path, HOLD, bearer(revoked)).status(),
                                api.post(path, HOLD, bearer(reader)).status(),
                                api.post(path, HOLD, bearer(full, "Origin", "http://other.invalid"))
                                        .status(),
                                api.post(path, HOLD, bearer(full, "Origin", "null"))
                                        .status(),
                                api.post(path, HOLD, bearer(full, "Sec-Fetch-Site", "same-site"))
                                        .status()))
                        .as(path)
                        .containsExactly(401, 401, 401, 403, 403, 403, 403);
            }
            assertThat(api.get("api/granules/hold", bearer(full)).status()).isEqualTo(404);
            assertThat(site.count("ledger")).isEqualTo(rows);

            assertThat(api.post("api/granules/hold", HOLD, bearer(full))
                            .json()
                            .get("held")
                            .asInt())
                    .isOne();
        }
        assertThat(site.column("SELECT actor FROM holds")).containsExactly("Ann Lee");
        assertThat(site.weir("token", "list").out())
                .contains("Ann Lee", "read-only")
                .doesNotContain("gone", full);
        assertThat(Folders.contentsOf(site.home))
                .isNotEmpty()
                .allSatisfy((file, content) -> assertThat(content).doesNotContain(full));
    }

    @Test
    void underAnotherNameOrBehindAProxyReadingNeedsAToken() throws Exception {
        try (Served api = new Served(site, false);
                Socket socket = new Socket(
                        InetAddress.getLoopbackAddress(), api.console.address().getPort())) {
            socket.getOutputStream()
                    .write("GET /api/granules HTTP/1.1\r\nHost: rebound.invalid\r\n\r\n".getBytes(UTF_8));

            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .contains("401");
            assertThat(api.get("api/granules", "X-Forwarded-For", "192.0.2.1").status())
                    .isEqualTo(401);
            assertThat(api.get("api/granules").status()).isEqualTo(200);
        }
    }

    @Test
    void whereReadingNeedsATokenItsCookieOnlyReadsAndEndsWithIt() throws Exception {
        String token = Served.token(site, "ann");
        try (Served api = new Served(site, true)) {
            for (Route<?> route : dev.weir.app.console.api.Routes.all()) {
                String path = route.path().replace("{id}", "x");
                assertThat((route.kind().method.equals("GET") ? api.get(path) : api.post(path, "{}")).status())
                        .as(path)
                        .isEqualTo(401);
            }
            String cookie = api.get("api/session", bearer(token))
                    .headers()
                    .firstValue("Set-Cookie")
                    .orElseThrow();
            assertThat(cookie).contains("HttpOnly", "SameSite=Strict").doesNotContain(token);
            String[] visitor = {"Cookie", cookie.substring(0, cookie.indexOf(';'))};

            assertThat(api.get("api/granules", visitor).status()).isEqualTo(200);
            assertThat(api.post("api/granules/hold", HOLD, visitor).status()).isEqualTo(401);
            site.weir("token", "revoke", "ann");
            assertThat(api.get("api/granules", visitor).status()).isEqualTo(401);
        }
    }

    @Test
    void sqlReadsTheCatalogAndNothingElseWithinLimits() throws Exception {
        String secret = Files.writeString(site.root.resolve("secret.csv"), "word\nswordfish\n")
                .toString();
        try (Served api = new Served(site, false)) {
            for (String query : List.of(
                    "FROM read_csv('" + secret + "')",
                    "FROM '" + secret + "'",
                    "FROM query('FROM read_text(''" + secret + "'')')",
                    "SELECT (SELECT count(*) FROM glob('" + site.root + "/*'))",
                    "FROM duckdb_settings()",
                    "COPY granules TO '" + site.root.resolve("out.csv") + "'",
                    "SELECT 1; DROP VIEW granules",
                    "SET memory_limit = '99GB'",
                    "SELECT repeat('x', 100000) FROM range(1000)")) {
                Served.Answer answer = api.sql(query);
                assertThat(answer.status()).as(query).isEqualTo(400);
                assertThat(answer.body()).doesNotContain("swordfish");
            }
            assertThat(api.sql("SELECT 1 IN (" + "1,".repeat(70_000) + "1)").status())
                    .isEqualTo(413);
            assertThat(site.root.resolve("out.csv")).doesNotExist();
            assertThat(api.sql("SELECT granule_id, tier FROM live_granules;")
                            .json()
                            .get("rows"))
                    .hasToString("[[\"a\",\"cold\"]]");
            assertThat(api.sql("SHOW TABLES").body()).contains("live_granules", "detections");
            JsonNode many = api.sql("FROM range(1000000000000)").json();
            assertThat(many.get("rows")).hasSize(1000);
            assertThat(many.get("truncated").asBoolean()).isTrue();
            assertThat(api.sql("SELECT max(hash(range)) FROM range(1000000000000)")
                            .body())
                    .contains("stopped after 10 seconds");
        }
    }
}
