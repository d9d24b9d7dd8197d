package dev.weir.app.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.services.home.Home;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Filters in Chromium, on one chunk. There is no detector, and no thumbnail until a failed filter has been run again. */
class ConsoleFiltersIT extends WithSite {
    private static final String WORKFLOW = """
            collections:
              - name: gate
                source: {folder: ./cameras, settle: 1s}
                camera: {timezone: UTC}
                filters:
                  - {id: weigh, python: "./own.py:weigh"}
                  - {id: fussy, python: "./own.py:fussy", after: [weigh], when: "weigh.files > 0"}
                  - {id: thumbnail, uses: thumbnail, after: [fussy]}
                routes:
                  - {when: "weigh.files > 100", priority: 1, tier: hot}
                  - {priority: 2, tier: hot, blobs: {"weigh/notes.txt": {priority: 3, tier: cold}}}
            """;

    private static final String MORE_COLLECTIONS = """
              - name: bare
                source: {folder: ./bare}
                filters: []
                routes: [{priority: 1, tier: hot}]
              - name: busy
                source: {folder: ./busy}
                filters:
                  - {id: objects, uses: object_detector}
                  - {id: people, uses: human_detector, after: [objects]}
                  - {id: thumbnail, uses: thumbnail, after: [objects]}
                  - {id: blur, python: "./own.py:weigh"}
                  - {id: plates, python: "./own.py:weigh", after: [objects, blur], when: "counts.car > 0 && blur.files > 40"}
                  - {id: faces, python: "./own.py:weigh", after: [people, blur]}
                  - {id: light, python: "./own.py:weigh"}
                  - {id: a_filter_with_a_rather_long_id, python: "./own.py:weigh", after: [light]}
                  - {id: motion, python: "./own.py:weigh"}
                  - {id: summary, python: "./own.py:weigh", after: [plates, faces, light, motion]}
            """;

    private static final String CODE = """
            import pathlib
            import weir

            @weir.filter(columns={"files": int, "shape": list[float], "unset": float}, rows={"name": str})
            def weigh(granule, out):
                out.columns(files=len(granule.files), shape=[i / 3 for i in range(64)])
                for file in granule.files:
                    out.row(name=file.name)
                out.blob("first.png", pathlib.Path(granule.files[0].path).read_bytes())
                out.blob("page.png", b"<html><script>alert(1)</script></html>")
                out.blob("notes.txt", b"notes")

            @weir.filter(columns={"content": bool})
            def fussy(granule, out):
                if not pathlib.Path(__file__).with_name("mended").exists():
                    raise ValueError("not today")
                out.columns(content=True)
            """;

    private static final Pattern NONSENSE = Pattern.compile("null|NaN|undefined|with people|with a person");

    @Test
    void filtersAreShownAndRunAgain() throws Exception {
        Tab.chromium();
        Path still = still("20260501_120000.jpg");
        still("20260501_120001.jpg");
        Files.writeString(site.root.resolve("own.py"), CODE);
        Path workflow = Files.writeString(site.root.resolve("weir.yaml"), WORKFLOW);
        Site.InProcess job = site.startInProcess("run", workflow.toString());
        job.until(() -> site.count("copies") >= 4 && site.count("backlog") == 0);

        try (ServedConsole api = new ServedConsole(site);
                Tab tab = new Tab()) {
            tab.page.navigate(api.console.linkFor("ann"));
            showsTheGraphAndTheFailure(tab);
            showsResultsAndBlobs(api, tab, still);
            showsAFailedReprocessing(tab);
            Files.createFile(site.root.resolve("mended"));
            reprocesses(tab);
            assertThat(job.stop().exit()).isZero();

            cancelsAReprocessing(tab);
            Files.writeString(workflow, WORKFLOW + MORE_COLLECTIONS);
            try (ConsoleServer ofFile =
                    ConsoleServer.start(new Home(site.home), workflow, new ConsoleServer.Options("127.0.0.1", 0))) {
                tab.page.navigate(ofFile.linkFor("ann"));
                showsNoFiltersAndMany(tab);
            }
            assertThat(tab.faults).isEmpty();
        }
    }

    private static void showsTheGraphAndTheFailure(Tab tab) {
        Locator graph = tab.card("Filters and routes of gate/1");
        assertThat(graph.locator(".steps strong")).hasText(new String[] {"weigh", "fussy", "thumbnail"});
        assertThat(graph).containsText("fussy python after weigh when weigh.files > 0");
        assertThat(graph).containsText("weigh/notes.txt → cold, priority 3");
        tab.photograph("filters-overview");

        tab.visit("Rejects");
        assertThat(tab.card("1 reject")).containsText("not today");
        assertThat(tab.page.locator("pre")).isHidden();
        tab.page.locator("summary").click();
        assertThat(tab.page.locator("pre")).containsText("own.py");
        tab.photograph("filters-rejects");
    }

    private void showsResultsAndBlobs(ServedConsole api, Tab tab, Path still) throws Exception {
        tab.visit("Catalog");
        assertThat(tab.page.locator(".tile")).hasCount(1);
        assertThat(tab.page.locator(".tile img")).hasCount(0);
        assertThat(tab.page.locator("main")).not().containsText(NONSENSE);
        tab.page.locator(".tile a").click();

        Locator weigh = tab.row("Results", "weigh");
        assertThat(weigh).containsText(Pattern.compile("ok.*files\\s*2.*64 in all.*notes.txt in cold", Pattern.DOTALL));
        assertThat(tab.row("Results", "fussy")).containsText("failed");
        assertThat(tab.row("Results", "thumbnail")).containsText("blocked");
        assertThat(tab.page.locator("main")).not().containsText(NONSENSE);
        weigh.scrollIntoViewIfNeeded();
        assertThat(weigh.locator("img")).hasCount(1);
        assertThat(weigh.locator("img")).hasJSProperty("naturalWidth", 320);

        String id = site.column("SELECT granule_id FROM granules").get(0);
        Download download = tab.page.waitForDownload(
                () -> tab.page.getByLabel("Download weigh/first.png").click());
        assertThat(download.path()).hasSameBinaryContentAs(still);
        assertThat(download.suggestedFilename()).isEqualTo(id + "_weigh_first.png");
        String blob = "api/blob?collection=gate&version=1&revision=1&id=" + id + "&blob=weigh/";
        assertThat(api.read(blob + "first.png").headers().firstValue("Content-Type"))
                .hasValue("image/jpeg");
        assertThat(api.read(blob + "page.png").headers().firstValue("Content-Type"))
                .hasValue("application/octet-stream");
    }

    private static void showsAFailedReprocessing(Tab tab) {
        tab.press("Reprocess");
        Tab.named(tab.page.locator("dialog"), AriaRole.CHECKBOX, "fussy").check();
        confirmAndFollow(tab);
        assertThat(tab.card("About")).containsText("0 of 1 done, 1 failed");
        assertThat(tab.row("Granules", "failed")).containsText("not today");
        tab.photograph("filters-failed");
        tab.card("Granules").getByRole(AriaRole.LINK).click();
        assertThat(tab.card("Results")).isVisible();
    }

    private void reprocesses(Tab tab) throws Exception {
        tab.press("Reprocess");
        tab.page.getByLabel("Only what is stale").check();
        tab.photograph("filters-dialog");
        confirmAndFollow(tab);
        assertThat(tab.card("About")).containsText("1 of 1 done");
        tab.photograph("filters-operation");
        tab.visit("Catalog");
        showsTheNewestThumbnail(tab);

        tab.press("Reprocess");
        tab.page.getByLabel("Only what is stale").check();
        tab.confirm("Nothing is stale among 1 granule");
        tab.press("Reprocess");
        Tab.named(tab.page.locator("dialog"), AriaRole.CHECKBOX, "weigh").check();
        confirmAndFollow(tab);
        assertThat(tab.card("About")).containsText("1 of 1 done");
        tab.visit("Catalog");
        showsTheNewestThumbnail(tab);

        tab.page.locator(".tile a").click();
        assertThat(tab.row("Results", "fussy")).containsText(Pattern.compile("content\\s*true"));
        assertThat(tab.row("Results", "first.png").locator("a").first())
                .hasAttribute("href", Pattern.compile("blob=rerun-"));
        assertThat(tab.card("Copies")).containsText("earlier result");
        tab.photograph("filters-granule");
    }

    /** An earlier toast may say the same, and the dialog closes only once the new one is there. */
    private static void confirmAndFollow(Tab tab) {
        tab.confirm("Asked to reprocess 1 granule");
        assertThat(tab.page.locator("dialog")).hasCount(0);
        tab.page.locator("#toasts a").last().click();
    }

    private void showsTheNewestThumbnail(Tab tab) throws IOException {
        String newest =
                site.column("SELECT result_id FROM reprocessings WHERE newest").get(0);
        assertThat(tab.page.locator(".tile img")).hasAttribute("src", Pattern.compile(newest + "%2Fthumbnail.jpg"));
        assertThat(tab.page.locator(".tile img")).hasJSProperty("naturalWidth", 320);
    }

    /** No job runs, so it waits. */
    private static void cancelsAReprocessing(Tab tab) {
        tab.page.setViewportSize(375, 720);
        tab.photograph("filters-phone-granule");
        assertThat(tab.page.evaluate("document.documentElement.scrollWidth")).isEqualTo(375);
        tab.page.setViewportSize(1360, 860);
        tab.press("Reprocess");
        tab.page.getByLabel("Apply the routes anew").check();
        tab.confirm("Asked to reprocess 1 granule");
        assertThat(tab.card("Leases and operations")).containsText("reprocess");
        tab.card("Leases and operations").getByRole(AriaRole.LINK).click();
        assertThat(tab.page.getByRole(AriaRole.PROGRESSBAR)).isVisible();
        tab.press("Cancel");
        tab.page.locator("dialog button.primary").click();
        assertThat(tab.page.locator("main > .row .badge")).hasText("cancelled");
    }

    private static void showsNoFiltersAndMany(Tab tab) {
        assertThat(tab.card("Filters and routes of bare/1")).containsText("None.");
        assertThat(tab.card("Filters and routes of busy/1").locator(".steps strong"))
                .hasCount(10);
        tab.photograph("filters-many");
        tab.page.setViewportSize(375, 720);
        tab.photograph("filters-phone-many");
        assertThat(tab.page.evaluate("document.documentElement.scrollWidth")).isEqualTo(375);
    }

    private Path still(String name) throws IOException {
        BufferedImage image = new BufferedImage(320, 180, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D canvas = image.createGraphics();
        canvas.setColor(Color.ORANGE);
        canvas.fillOval(100, 30, 120, 120);
        Path file = Files.createDirectories(site.cameras.resolve("door")).resolve(name);
        ImageIO.write(image, "jpg", file.toFile());
        return file;
    }
}
