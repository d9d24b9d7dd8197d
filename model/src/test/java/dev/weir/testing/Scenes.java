package dev.weir.testing;

import dev.weir.model.naming.StoredNames;
import dev.weir.model.notice.MessageDelivery;
import dev.weir.model.notice.Notice;
import dev.weir.model.notice.ProviderRevision;
import dev.weir.model.notice.RemoteFile;
import dev.weir.model.notice.SceneTimes;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.GranuleSpec;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.Schedule;
import dev.weir.model.workflow.SourceSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Small, valid satellite collections and notices. */
public final class Scenes {
    public static final CollectionId RAIN = new CollectionId("rain", "13");
    public static final CollectionId OCEAN = new CollectionId("ocean", "13");

    private Scenes() {}

    public static GranuleSpec spec(boolean reference) {
        return spec(reference, GranuleSpec.DuplicateHandling.REPLACE);
    }

    public static GranuleSpec spec(boolean reference, GranuleSpec.DuplicateHandling duplicates) {
        return new GranuleSpec(
                duplicates, reference, null, null, List.of(), null, null, List.of(new Route(null, 1, "hot")), false);
    }

    public static CollectionSpec collection(CollectionId id, GranuleSpec granules, RolloffSpec rolloff) {
        return collection(
                id,
                new FolderSpec(URI.create("file:///notices"), Duration.ofSeconds(10), FolderSpec.AfterStored.KEEP),
                granules,
                rolloff);
    }

    public static CollectionSpec collection(
            CollectionId id, SourceSpec source, GranuleSpec granules, RolloffSpec rolloff) {
        return new CollectionSpec(
                id.name(),
                id.version(),
                source,
                CollectionSpec.Intake.NOTICES,
                Samples.camera(),
                granules.routes(),
                granules,
                rolloff,
                Map.of(),
                null);
    }

    /** Continuous, with the default brake. */
    public static RolloffSpec rolloff(Duration wait, Invalidation... rules) {
        return new RolloffSpec(List.of(rules), new Schedule.Continuous(), true, wait, 50, null, null);
    }

    /** As {@link Samples#workflow}, with these collections. */
    public static Workflow workflow(CollectionSpec... collections) {
        return workflow(Samples.workflow(Path.of("site"), null, null).tiers(), collections);
    }

    public static TierSpec tier(String name, Long capacity, Tiering tiering) {
        return TierSpec.inFolder(name, URI.create("file:///" + name), "uplink").with(capacity, tiering);
    }

    public static Workflow workflow(List<TierSpec> tiers, CollectionSpec... collections) {
        Workflow site = Samples.workflow(Path.of("site"), null, null);
        return new Workflow(
                site.site(),
                site.catalog(),
                site.s3(),
                site.spool(),
                site.links(),
                tiers,
                List.of(collections),
                AlarmSpec.NONE,
                Map.of(),
                null);
    }

    /** A notice of one file, whose {@code content} tells its revisions apart. */
    public static Notice notice(
            CollectionId collection, String id, String content, Instant publishedAt, SceneTimes times) {
        String inputId = StoredNames.hash(id, content, String.valueOf(publishedAt));
        MessageDelivery delivery =
                new MessageDelivery(inputId, "/notices/" + inputId + ".json", 1, "{}", Samples.NOON, false);
        RemoteFile file = new RemoteFile("data.nc", List.of("s3://provider/" + id + ".nc"), 3L, "MD5", content);
        return new Notice(
                collection,
                id,
                delivery,
                new ProviderRevision(StoredNames.hash(content), null, null, publishedAt),
                times,
                List.of(file));
    }
}
