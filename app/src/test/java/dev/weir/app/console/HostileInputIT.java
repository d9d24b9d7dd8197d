package dev.weir.app.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import com.sun.net.httpserver.HttpServer;
import dev.weir.app.FilledCatalog;
import dev.weir.app.WithSite;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G6 in Chromium: names stay text, and another site's page can do nothing. */
class HostileInputIT extends WithSite {
    private static final String NAME = "<img src=x onerror=alert(1)>'\"&#?%/../${1}";

    private String token;

    @BeforeEach
    void fill() throws IOException {
        Tab.chromium();
        Instant now = Instant.now();
        Granule plain = Samples.granule("g", now, 1, "hot").granule();
        GranuleKey key = new GranuleKey("gate", "1", NAME, 1);
        Granule granule = new Granule(
                key,
                "local",
                new Timeline(now, now, now, null, now, now),
                new Footage(NAME, 1, Map.of(NAME, 1), 0, false),
                null,
                plain.blobs(),
                List.of(new GranuleInput("f", "/f", NAME, now, TimeSource.PATH)),
                "spooled");
        Copy copy = new Copy("frames.tar", "hot", "o", "k");
        FilledCatalog.fill(
                site,
                "links: {uplink: {bandwidth: 1 B/s}}",
                List.of(
                        CatalogRow.of(
                                new RoutedGranule(granule, new Routing(1, "hot", NAME)),
                                List.of(new Detection(
                                        key,
                                        NAME,
                                        NAME,
                                        now,
                                        new DetectedObject(NAME, 0.9f, 1, 2, 3, 4),
                                        "object_detector"))),
                        CatalogRow.of(Samples.granule("later", now.plusSeconds(1), 2, "cold"), List.of()),
                        CatalogRow.of(LedgerEvent.ofCopy(EventType.TRANSFER_FAILED, key, copy, null, now, now, NAME)),
                        CatalogRow.of(LedgerEvent.ofGranule(EventType.MOVE_REQUESTED, "move1", key, NAME, now, NAME)
                                .on(new RequestTerms("hot", 0, null))),
                        CatalogRow.of(
                                new Reject(Samples.GATE, NAME, "x", 1, NAME, NOON, RejectCode.EMPTY_FILE, NAME, now))));
        token = ServedConsole.token(site, "ann");
    }

    @Test
    void namesStayTextOnEveryPageAndInEveryAction() throws Exception {
        try (ServedConsole api = new ServedConsole(site);
                Tab tab = new Tab()) {
            tab.page.navigate(api.console.address().toString());
            assertThat(tab.page.locator("main")).containsText("This needs a token");
            tab.press("Sign in");
            tab.signIn("wrong ✓");
            assertThat(tab.page.locator("dialog")).containsText("unknown");
            tab.signIn(token);
            assertThat(tab.page.locator("aside")).containsText("ann");

            for (String title : List.of("Overview", "Transfers", "Freshness", "Operations", "Rejects", "Catalog")) {
                tab.visit(title);
                assertShownAsText(tab);
                tab.photograph("hostile-" + title);
            }
            tab.field("Camera").selectOption(NAME);
            assertThat(tab.page.locator(".tile")).hasCount(1);
            tab.press("Hold");
            tab.field("Reason").fill(NAME);
            tab.confirm("Held 1 granule");
            tab.page.getByText("As SQL").click();
            tab.press("Run");
            assertThat(tab.page.locator("tbody")).containsText(NAME);
            tab.visit("Transfers");
            assertThat(tab.row("Link uplink", "failing")).containsText("its last try failed: " + NAME);
            assertThat(tab.row("Link uplink", "later")).containsText("ahead of it on the link uplink");
            tab.row("Link uplink", "failing").getByRole(AriaRole.LINK).click();
            tab.awaitPage(NAME);
            assertThat(tab.card("Holds")).containsText(NAME);
            tab.press("Unhold");
            assertShownAsText(tab);
            tab.confirm("Ended the holds on 1 granule");
            tab.visit("Operations");
            tab.press("Cancel");
            tab.confirm("Cancelled move1");
            tab.visit("Rejects");
            tab.press("Redrive");
            tab.confirm("Asked to redrive 1 input");

            assertThat(tab.faults).isEmpty();
        }
        assertThat(site.column("SELECT uri FROM ledger WHERE event = 'redrive_requested'"))
                .containsExactly(NAME);
    }

    @Test
    void anotherOriginReadsNothingAndChangesNothingEvenWithTheToken() throws Exception {
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.close();
        });
        other.start();
        try (ServedConsole api = new ServedConsole(site);
                Tab tab = new Tab()) {
            String script = """
                    async ([api, token]) => {
                      const body = JSON.stringify({select: {where: 'true'}});
                      const tries = [
                        fetch(api + 'granules', {credentials: 'include'}),
                        fetch(api + 'granules', {headers: {Authorization: 'Bearer ' + token}}),
                        fetch(api + 'granules/hold', {method: 'POST', body, mode: 'no-cors', credentials: 'include'}),
                        fetch(api + 'granules/hold', {method: 'POST', body, headers: {Authorization: 'Bearer ' + token}})];
                      return (await Promise.allSettled(tries)).filter(each => each.value?.ok).length;
                    }""";
            List<String> given = List.of(api.console.address() + "api/", token);
            tab.page.navigate(api.console.linkFor("owner"));
            assertThat(tab.page.locator("aside")).containsText("owner");
            assertThat(tab.page.url()).doesNotContain("token");

            tab.page.navigate("http://127.0.0.1:" + other.getAddress().getPort());
            assertThat(tab.page.evaluate(script, given)).isEqualTo(0);
            assertThat(site.count("holds")).isZero();

            tab.page.navigate(api.console.address().toString());
            assertThat(tab.page.evaluate(script, given)).isEqualTo(2);
            assertThat(site.count("holds")).isEqualTo(2);
        } finally {
            other.stop(0);
        }
    }

    private static void assertShownAsText(Tab tab) {
        assertThat(tab.page.locator("main")).containsText(NAME);
        assertThat(tab.page.locator("img[src=x]")).hasCount(0);
    }
}
