package dev.weir.app.cli;

import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.app.home.HomeLock;
import dev.weir.app.output.Text;
import dev.weir.job.workflow.WorkflowText;
import dev.weir.vision.demo.DrawnFootage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(name = "demo", description = "Draws some footage, runs the real job on it, and says where to look.")
final class DemoCommand extends JobCommand {
    private static final Instant START = Instant.parse("2026-01-01T12:00:00Z");
    private static final DateTimeFormatter NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss_SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String WORKFLOW = """
            collections:
              - name: demo
                source: {folder: ./footage}
                camera: {timezone: UTC}
            """;

    @Override
    public Integer call() throws Exception {
        Path folder = home().root().resolve("demo");
        WorkflowText text = new WorkflowText(folder.resolve("weir.yaml"), WORKFLOW);
        try (HomeLock lock = HomeLock.acquire(home())) {
            if (home().lastWorkflow()
                    .filter(last -> !last.file().equals(text.file()))
                    .isPresent()) {
                throw CommandFailure.failed(
                        "The home " + home().root()
                                + " holds other data, and made-up footage would get into its catalog. Try: weir demo --home weir-demo");
            }
            note("Drawing made-up footage of two cameras in " + folder.resolve("footage")
                    + ". The detector that looks at it is the real one.");
            draw(folder.resolve("footage"));
            Files.writeString(text.file(), WORKFLOW);
            runJob(text, Deployment.of(home(), text), true);
        }
        if (!json) {
            sayWhereToLook();
        }
        return 0;
    }

    private static void draw(Path footage) throws IOException {
        for (DrawnFootage.Scene scene : DrawnFootage.Scene.values()) {
            Path camera = Files.createDirectories(footage.resolve(scene.name().toLowerCase(Locale.ROOT)));
            for (int i = 0; i < DrawnFootage.FRAMES; i++) {
                Path file = camera.resolve(
                        NAME.format(START.plusMillis(1000L * i / DrawnFootage.FRAMES_PER_SECOND)) + ".jpg");
                if (!Files.exists(file)) {
                    Path partial = Files.write(camera.resolve(".drawing"), DrawnFootage.frame(scene, i));
                    Files.move(partial, file);
                }
            }
        }
    }

    private void sayWhereToLook() {
        String weir = "  " + System.getProperty("weir.command", "weir") + " ";
        out().println();
        out().println("Chunks with a person went to the tier hot at priority 1, the rest to cold. Have a look:");
        out().println(weir + "status" + homeOption());
        out().println(weir + "sql" + homeOption()
                + " \"SELECT granule_id, counts, human_percent, priority, tier FROM live_granules ORDER BY 1\"");
        out().println(weir + "explain" + homeOption() + " door_20260101T120010Z");
        out().println("The blobs are in "
                + Text.printable(home().root().resolve("tiers").toString()));
    }
}
