package dev.weir.services.check;

import static java.util.Objects.requireNonNullElse;

import dev.weir.filter.Trait;
import dev.weir.model.units.Durations;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CmrSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.GranuleSpec;
import dev.weir.model.workflow.GranuleSpec.Earthdata;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.Preset;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.rolloff.RolloffPreview;
import dev.weir.vision.detect.CocoLabels;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds settings that are allowed but often a mistake. {@code weir check} and {@code weir run} print them. */
public final class WorkflowWarnings {
    private static final Pattern LABEL =
            Pattern.compile("\\bcounts(?:\\.(\\w++)(?!\\()|\\[\\s*['\"]([^'\"]*)['\"]\\s*])");
    private static final Set<String> NEEDS_RESTORE = Set.of("GLACIER", "DEEP_ARCHIVE");

    private WorkflowWarnings() {}

    public static List<String> of(Workflow workflow) {
        Set<String> notes = new LinkedHashSet<>();
        for (CollectionSpec collection : workflow.collections()) {
            if (collection.takesFrames()) {
                noteFrames(collection, notes);
                FilterGraph detectors = collection
                        .allFilters()
                        .only(filter -> filter.declaration() == null
                                || filter.declared().has(Trait.DETECTIONS));
                // A filter of the user's own may report any label.
                if (!detectors.isEmpty() && !detectors.hasPrograms()) {
                    ModelCheck.labels(workflow, collection.camera())
                            .ifPresent(labels -> noteLabels(collection, labels, notes));
                }
                if (!detectors.uses(BuiltInFilter.OBJECT_DETECTOR) && ModelCheck.hasOwnModel(collection.camera())) {
                    notes.add(collection.name()
                            + " names a model, but none of its filters uses object_detector, so the model is not run.");
                }
            }
            noteLimits(collection, workflow.alarms().of(collection.id()), notes);
            if (collection.takesNotices()) {
                noteNotices(collection, notes);
            }
            if (setsRolloff(collection) && !RolloffPreview.hasRules(workflow, collection)) {
                notes.add(collection.name() + " sets rolloff but has no granule_invalidations and no tiering that"
                        + " deletes or transforms, so nothing rolls off.");
            }
        }
        workflow.links().stream()
                .map(LinkSpec::name)
                .filter(workflow::ships)
                .forEach(link -> noteDisks(workflow, link, notes));
        TierSpec first = workflow.firstTier();
        // Thumbnails and populated copies go there whatever the routes say.
        if (first.storageClass() != null && NEEDS_RESTORE.contains(first.storageClass())) {
            notes.add("Users read from the first tier, " + first.name() + ", but what is stored as "
                    + first.storageClass() + " cannot be read without a restore. Put another tier before it.");
        }
        return List.copyOf(notes);
    }

    private static void noteDisks(Workflow workflow, String link, Set<String> notes) {
        List<String> tiers = workflow.tiers().stream()
                .filter(tier -> tier.link().equals(link))
                .map(TierSpec::name)
                .toList();
        notes.add(
                tiers.isEmpty()
                        ? "The link " + link + " has mode: ship, but no tier has link: " + link
                                + ", so nothing goes on its disks."
                        : "Blobs for " + String.join(" and ", tiers)
                                + " stay in the spool until weir ship export and import have carried them.");
    }

    /** A section that only spells out the defaults equals NONE, which the loader keeps for a file without one. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean setsRolloff(CollectionSpec collection) {
        return collection.rolloff() != RolloffSpec.NONE;
    }

    private static void noteLimits(CollectionSpec collection, AlarmSpec.Limits limits, Set<String> notes) {
        Duration chunk = collection.camera().chunk();
        if (collection.takesFrames()
                && Stream.of(limits.staleAfter(), limits.silentAfter())
                        .anyMatch(limit -> limit != null && limit.compareTo(chunk) <= 0)) {
            notes.add("A frame of " + collection.name() + " counts once its chunk of " + Durations.format(chunk)
                    + " has closed, so an alarm with a limit that is no longer than that rises while all is well.");
        }
    }

    private static void noteFrames(CollectionSpec collection, Set<String> notes) {
        if (collection.camera().systemTimezone() && collection.camera().preset() != Preset.FRIGATE) {
            notes.add("Times without a zone in " + collection.name() + " are read in the system's, "
                    + collection.camera().timezone() + "; camera.timezone sets another.");
        }
    }

    private static void noteLabels(CollectionSpec collection, List<String> labels, Set<String> notes) {
        String known = labels.equals(CocoLabels.ALL)
                ? "docs/reference/detection.md lists its labels, such as person."
                : "Its labels are " + ModelCheck.some(labels) + ".";
        for (Route route : collection.routes()) {
            String when = requireNonNullElse(route.when(), "");
            LABEL.matcher(when)
                    .results()
                    .map(match -> requireNonNullElse(match.group(1), match.group(2)))
                    .filter(label -> !labels.contains(DetectedObject.labelOf(label)))
                    .forEach(label -> notes.add("A route of " + collection.name() + " counts \"" + label
                            + "\", which the model never reports. " + known));
            if (when.contains("human_percent") && !labels.contains(DetectedObject.PERSON)) {
                notes.add(
                        "The routes of " + collection.name()
                                + " go by human_percent, which stays 0, because the model has no label person. Rename one in labels, set camera.person_model, or write other routes.");
            }
        }
    }

    private static void noteNotices(CollectionSpec collection, Set<String> notes) {
        GranuleSpec granules = collection.granules();
        if (!granules.reference() && granules.allowedSources().isEmpty()) {
            notes.add(collection.name() + " copies files but has no allowed_sources, so every notice that names a file"
                    + " is rejected. List the provider's places there, or set granules.blobs to reference.");
        }
        Earthdata earthdata = granules.earthdata();
        // Whoever names a host outside NASA has chosen where the token goes.
        if (earthdata != null && earthdata.hosts().stream().allMatch(host -> host.matches(".*\\.nasa\\.gov(:\\d+)?"))) {
            Stream<URI> cmr = collection.source() instanceof CmrSpec spec ? Stream.of(spec.url()) : Stream.empty();
            Stream.concat(granules.allowedSources().stream(), cmr)
                    .filter(url -> url.getScheme().equals("https") && !earthdata.isFor(url))
                    .forEach(url -> notes.add("The Earthdata token of " + collection.name() + " is not sent to "
                            + url.getAuthority() + "; granules.earthdata.hosts names the hosts that get it."));
        }
    }
}
