package dev.weir.app.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import dev.weir.app.FilledCatalog;
import dev.weir.app.WithSite;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** In Chromium, an answer that comes late undoes nothing that the user has done since. */
class SlowNetworkIT extends WithSite {
    private ServedConsole api;
    private Tab tab;

    @BeforeEach
    void open() throws IOException {
        Tab.chromium();
        FilledCatalog.fill(
                site,
                "tiers: [{name: hot, uri: ./hot, tiering: {after: 1d, delete: true}}]",
                List.of(chunk("long", 1, 5), chunk("short", 2, 1)));
        api = new ServedConsole(site);
        tab = new Tab();
    }

    @AfterEach
    void close() {
        if (tab != null) {
            try (Tab browser = tab;
                    ServedConsole console = api) {
                assertThat(tab.faults).isEmpty();
            }
        }
    }

    @Test
    void aSignInAndASignOutLast() throws IOException {
        Locator side = tab.page.locator("aside");
        HeldRequest held = new HeldRequest(tab.page, "/api/session\\?tab=\\d+$");
        tab.page.navigate(api.console.address().toString());
        tab.press(side, "Sign in");
        tab.signIn(ServedConsole.token(site, "ann"));
        held.release();
        tab.visit("Catalog");
        tab.page.reload();
        assertThat(side).containsText("ann");

        held = new HeldRequest(tab.page, "/api/session\\?tab=\\d+$");
        tab.press("Hold");
        tab.press(side, "Sign out");
        assertThat(tab.page.evaluate("localStorage.length + sessionStorage.length"))
                .isEqualTo(0);
        held.release();
        assertThat(side).containsText("Sign in");
        assertThat(tab.page.locator("main")).containsText("This needs a token");
        tab.page.waitForCondition(() -> tab.page.context().cookies().isEmpty());
    }

    @Test
    void theCookieEndsWhenItsTabLeaves() {
        arriveAt("Catalog");
        Cookie cookie = tab.page.context().cookies().get(0);
        Callable<Integer> withIt = () ->
                api.get("api/blob", "Cookie", cookie.name + "=" + cookie.value).status();
        await().until(withIt, status -> status != 401);

        tab.page.navigate(api.console.address() + "icon.svg");

        await().atMost(MediaCookies.LIFETIME.dividedBy(2)).until(withIt, status -> status == 401);
    }

    @Test
    void theControlsAndTheTicksAreThoseOfTheSearchThatIsShown() {
        arriveAt("Catalog");
        HeldRequest held = new HeldRequest(tab.page, "/api/granules\\?.*priority=2");
        tab.field("Priority").selectOption("2");
        held.await();
        tab.page.goBack();
        held.release();
        assertThat(tab.field("Priority")).hasValue("");

        HeldRequest next = new HeldRequest(tab.page, "/api/granules\\?.*priority=2");
        tab.field("Priority").selectOption("2");
        next.await();
        tab.page.getByLabel("Tick long").check();
        next.release();
        assertThat(tab.page.locator(".tile")).hasCount(1);
        assertThat(tab.page.locator("main")).containsText("For all that match");
    }

    @Test
    void aDoubleClickAsksOnce() {
        arriveAt("Catalog");
        HeldRequest held = new HeldRequest(tab.page, "/api/session\\?tab=\\d+$");
        Tab.named(tab.page.locator("main"), AriaRole.BUTTON, "Hold").dblclick();
        held.release();
        tab.confirm("Held 2 granules");

        assertThat(tab.page.locator("dialog")).hasCount(0);
    }

    @Test
    void aGranuleOpensAtItsOwnFrame() {
        arriveAt("Catalog");
        tab.page.navigate(api.console.address() + "#/granule?id=long");
        assertThat(tab.card("Frames")).containsText("5 of 5");
        tab.page.navigate(api.console.address() + "#/granule?id=short");

        assertThat(tab.card("Frames")).containsText("1 of 1");
    }

    @Test
    void aDryRunShowsThoughEachAnswerIsLate() {
        List<Route> plans = new ArrayList<>();
        tab.page.route(Pattern.compile("/api/rolloff/plan"), plans::add);
        arriveAt("Roll-off");
        assertThat(tab.card("gate/1")).containsText("Being worked out");
        tab.page.waitForCondition(() -> !plans.isEmpty());
        plans.get(0).resume();

        assertThat(tab.card("gate/1")).containsText("Would stay");
    }

    private void arriveAt(String title) {
        tab.page.navigate(api.console.linkFor("ann"));
        tab.awaitPage("Overview");
        tab.visit(title);
    }

    /** Its last frame shows a person. */
    private static CatalogRow chunk(String id, int priority, int frames) {
        RoutedGranule sample = Samples.granule(id, NOON, priority, "hot");
        Granule like = sample.granule();
        List<GranuleInput> inputs = IntStream.range(0, frames)
                .mapToObj(n -> new GranuleInput(id + n, "/" + id + n, n + ".jpg", NOON.plusSeconds(n), TimeSource.PATH))
                .toList();
        GranuleInput last = inputs.get(frames - 1);
        return CatalogRow.of(
                new RoutedGranule(
                        new Granule(
                                like.key(),
                                like.site(),
                                like.timeline(),
                                like.footage(),
                                null,
                                like.blobs(),
                                inputs,
                                id),
                        sample.routing()),
                List.of(new Detection(
                        like.key(),
                        "north",
                        last.name(),
                        last.time(),
                        new DetectedObject("person", 0.9f, 1, 2, 3, 4),
                        "object_detector")));
    }
}
