package dev.weir.services.check;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.mirror.SiteEnrolment;
import dev.weir.connectors.source.NoticeFeeds;
import dev.weir.filter.Trait;
import dev.weir.model.ledger.Copy;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.store.FailureText;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.Picture;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.NoticeSource;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.home.CatalogLocator;
import dev.weir.services.home.Deployment;
import dev.weir.services.output.TerminalText;
import dev.weir.services.store.StoreSurvey;
import dev.weir.vision.demo.DrawnFootage;
import dev.weir.vision.detect.NanoDetDetector;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.iceberg.CatalogProperties;
import org.jspecify.annotations.Nullable;

/** Tries a workflow's catalog, stores, sources and models for {@code weir check}. It leaves nothing behind. */
public final class WorkflowCheck {
    /** One part, and what came of trying it. */
    public record Finding(String part, boolean ok, String detail) {}

    /** The camera and time that a file would get, or why it would be rejected. */
    public record Sample(
            String collection,
            String file,
            @Nullable String camera,
            @Nullable Instant time,
            @Nullable String timeSource,
            @Nullable String problem) {}

    /** All findings, and a few files of each collection. */
    public record Report(boolean ok, List<Finding> findings, List<Sample> samples) {}

    private final Deployment deployment;
    private final List<Finding> findings = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();

    private WorkflowCheck(Deployment deployment) {
        this.deployment = deployment;
    }

    /** The deployment must have been through the {@link FilterInspector}. */
    public static Report run(Deployment deployment) throws InterruptedIOException {
        WorkflowCheck check = new WorkflowCheck(deployment);
        Workflow workflow = deployment.workflow();
        check.attempt("catalog", check::catalog);
        if (!workflow.mirror().isEmpty()) {
            check.attempt("mirror", () -> mirror(workflow));
        }
        check.attempt("spool", () -> StoreCheck.run(deployment, Copy.SPOOL));
        List<String> stores = new ArrayList<>();
        for (TierSpec tier : workflow.tiers()) {
            if (workflow.ships(tier.link())) {
                check.findings.add(
                        new Finding("tier " + tier.name(), true, "its blobs go by disk, so it was not tried"));
            } else {
                check.attempt("tier " + tier.name(), () -> StoreCheck.run(deployment, tier.name()));
                stores.add(tier.name());
            }
        }
        stores.add(Copy.SPOOL);
        StoreSurvey.overlaps(deployment.stores(), stores)
                .forEach(overlap -> check.findings.add(new Finding("stores", false, overlap)));
        for (CollectionSpec collection : workflow.collections()) {
            if (collection.takesFrames()) {
                SourceCheck source = new SourceCheck(collection, check.samples);
                check.attempt(source.part(), source::run);
                if (!collection.camera().cameras().isEmpty() && collection.source() instanceof FolderSpec folder) {
                    check.attempt(
                            "cameras of " + collection.name(),
                            new CameraListCheck(collection, Path.of(folder.folder()), check.samples)::run);
                }
            }
            for (URI allowed : collection.granules().allowedSources()) {
                if (!collection.takesFrames() && "file".equals(allowed.getScheme())) {
                    check.attempt("allowed source of " + collection.name(), () -> readable(Path.of(allowed)));
                }
            }
            KafkaSpec responses = collection.granules().responses();
            if (responses != null) {
                check.attempt("responses of " + collection.name(), () -> SourceCheck.topic(responses));
            }
        }
        for (NoticeSource source : NoticeSource.of(workflow)) {
            source.collections().stream()
                    .filter(collection -> !collection.takesFrames())
                    .findFirst()
                    .ifPresent(first -> check.attempt("notices of " + first.name(), () -> NoticeFeeds.check(source)));
        }
        if (workflow.collections().stream()
                .anyMatch(collection -> collection.allFilters().uses(BuiltInFilter.OBJECT_DETECTOR)
                        && collection.camera().model().equals(ModelSpec.BUILT_IN))) {
            check.attempt("model", check::builtInModel);
        }
        for (CollectionSpec collection : workflow.collections()) {
            for (FilterSpec filter : collection
                    .allFilters()
                    .only(each -> each.code() instanceof FilterProgram)
                    .filters()) {
                check.findings.add(
                        new Finding("filter " + filter.id() + " of " + collection.name(), true, describe(filter)));
            }
        }
        ModelCheck.of(workflow).forEach(trial -> check.attempt(trial.part(), trial.run()));
        return new Report(check.findings.stream().allMatch(Finding::ok), check.findings, check.samples);
    }

    private static String describe(FilterSpec filter) {
        List<String> gives = new ArrayList<>();
        filter.declared()
                .columns()
                .forEach((name, type) -> gives.add(
                        (FilterNames.STANDARD.containsKey(name) ? "" : filter.id() + ".") + name + " (" + type + ")"));
        if (!filter.declared().rows().isEmpty()) {
            gives.add("the table " + filter.id() + "_rows");
        }
        if (filter.declared().has(Trait.DETECTIONS)) {
            gives.add("detections");
        }
        return gives.isEmpty() ? "starts" : "starts, and gives " + String.join(", ", gives);
    }

    private void attempt(String part, Callable<String> trial) {
        try {
            findings.add(new Finding(part, true, trial.call()));
        } catch (Exception | LinkageError failure) {
            findings.add(new Finding(part, false, FailureText.describe(failure)));
        }
    }

    private String catalog() throws IOException {
        CatalogLocator place = deployment.catalogPlace();
        if (place.isUnborn()) {
            place.requireFolder();
            requireCreatable(place.folder().orElseThrow());
            WeirCatalog.checkWarehouse(deployment.catalogSettings());
            return "the first run makes " + place.shown();
        }
        try (WeirCatalog catalog = WeirCatalog.open(deployment.catalogSettings())) {
            if (!catalog.hasTables()) {
                return "reachable; the first run makes its tables";
            }
            catalog.checkNotMoved();
        }

        return "reachable, with its tables";
    }

    private static String mirror(Workflow workflow) throws IOException {
        Map<String, String> properties =
                new HashMap<>(CatalogSettings.ofMirror(workflow).properties());
        // SQLite would make a new database of a mistyped path. Its mode 2 opens only one that is there.
        properties.computeIfPresent(
                CatalogProperties.URI, (key, uri) -> uri.startsWith("jdbc:sqlite:") ? uri + "&open_mode=2" : uri);
        try (WeirCatalog centre = WeirCatalog.open(new CatalogSettings(properties))) {
            if (!centre.hasTables()) {
                return "reachable, but no centre has run on it yet. Is it the right catalog?";
            }
            SiteEnrolment.check(workflow.site(), centre);
            Instant heard = centre.sites().get(workflow.site());
            return "reachable; it "
                    + (heard == null
                            ? "has not heard from this site yet"
                            : "last heard from this site at " + TerminalText.time(heard));
        }
    }

    private static String readable(Path folder) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            return folder + (entries.iterator().hasNext() ? " can be read" : " is empty");
        }
    }

    static void requireCreatable(Path folder) throws IOException {
        Path existing = folder;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing)) {
            throw new IOException(existing + " is not a folder");
        }
        if (!Files.isWritable(existing)) {
            throw new AccessDeniedException(existing.toString());
        }
    }

    private String builtInModel() throws BadInputException {
        VisionFactory vision = new WorkflowVision(deployment.workflow());
        try (Decoder decoder = vision.decoder();
                Detector detector = NanoDetDetector.builtIn()) {
            Picture picture = decoder.decode(DrawnFootage.frame(DrawnFootage.Scene.DOOR, 30), detector.inputSize());
            boolean person = detector.detect(picture, 0.35).stream()
                    .anyMatch(object -> object.label().equals(DetectedObject.PERSON));
            checkState(person, "the built-in model runs, but misses the person in its test picture");
            return "the built-in model loads, and finds the person in its test picture";
        }
    }
}
