package dev.weir.workflow;

import static java.util.Objects.requireNonNull;

import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.SpoolSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.workflow.WorkflowKey.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the spool, the links and the tiers for {@link WorkflowLoader}. Weir deletes files from these places, so this
 * also refuses a place that lies inside another, and a source that lies inside one.
 */
final class StorageReader {
    static final String HOT = "hot";
    static final String COLD = "cold";

    private record Place(String title, URI uri, @Nullable URI endpoint) {
        boolean holds(URI other, @Nullable URI otherEndpoint) {
            boolean sameServer = !S3Spec.isS3(uri) || Objects.equals(endpoint, otherEndpoint);
            return sameServer && (other + "/").startsWith(uri.toString().replaceFirst("/?$", "/"));
        }
    }

    private final List<Place> places = new ArrayList<>();
    private final DeclaredNames linkNames = new DeclaredNames("link");
    private final DeclaredNames tierNames = new DeclaredNames("tier");
    private final Map<String, LinkSpec> links = new LinkedHashMap<>();
    private final List<TierSpec> tiers = new ArrayList<>();
    private final S3Spec s3;
    private final SpoolSpec spool;

    StorageReader(YamlSection root, Path home) {
        s3 = WorkflowKeys.S3.read(root, S3Spec.SDK_DEFAULTS);
        links.put(LinkSpec.UPLINK, new LinkSpec(LinkSpec.UPLINK, null, false));
        root.named(WorkflowKeys.LINKS)
                .forEach((name, link) -> links.put(
                        name,
                        new LinkSpec(
                                name, link.get(WorkflowKeys.BANDWIDTH).orElse(null), link.get(WorkflowKeys.SHIPS))));
        links.keySet().forEach(name -> linkNames.add(name, name));

        List<YamlSection> listed = root.list(WorkflowKeys.TIERS);
        Map<String, YamlSection> sections = new LinkedHashMap<>();
        listed.forEach(tier -> readTier(tier, home, sections));
        // A policy names a later tier, so it is read once all are known.
        tiers.replaceAll(tier -> withLimits(tier, requireNonNull(sections.get(tier.name()))));
        if (listed.isEmpty()) {
            addDefaultTier(HOT, home);
            addDefaultTier(COLD, home);
        }

        YamlSection section = root.section(WorkflowKeys.SPOOL);
        spool = new SpoolSpec(
                claim(section, WorkflowKeys.SPOOL_URI, "the spool", home.resolve("spool"), s3),
                section.get(WorkflowKeys.SPOOL_CAPACITY).orElse(null));
    }

    private void addDefaultTier(String name, Path home) {
        URI folder = ParseContext.uriOf(home.resolve("tiers").resolve(name));
        tierNames.add(name, name);
        places.add(new Place("tier \"" + name + "\"", folder, null));
        tiers.add(TierSpec.inFolder(name, folder, LinkSpec.UPLINK));
    }

    private void readTier(YamlSection tier, Path home, Map<String, YamlSection> sections) {
        linkNames.check(tier, WorkflowKeys.TIER_LINK);
        tier.find(WorkflowKeys.TIER_NAME).ifPresent(name -> {
            String written = tier.written(WorkflowKeys.TIER_NAME);
            if (!tierNames.add(name, written)) {
                tier.report(WorkflowKeys.TIER_NAME, "there is already a tier \"" + written + "\"");
                return;
            }
            sections.put(name, tier);
            S3Spec own = WorkflowKeys.TIER_S3.read(tier, s3);
            Path inHome = home.resolve("tiers").resolve(name);
            URI uri = claim(tier, WorkflowKeys.TIER_URI, "tier \"" + written + "\"", inHome, own);
            String link = tier.get(WorkflowKeys.TIER_LINK);
            if (S3Spec.isS3(uri)) {
                String storageClass = tier.find(WorkflowKeys.STORAGE_CLASS).orElse(null);
                tiers.add(new TierSpec(name, uri, link, own, storageClass, null, Tiering.NONE, true));
                return;
            }
            tier.refuse(
                    "applies only to a tier whose uri starts with s3://",
                    WorkflowKeys.STORAGE_CLASS,
                    WorkflowKeys.TIER_S3.group());
            tiers.add(TierSpec.inFolder(name, uri, link));
        });
    }

    private TierSpec withLimits(TierSpec tier, YamlSection section) {
        return tier.with(
                        section.get(WorkflowKeys.TIER_CAPACITY).orElse(null),
                        section.sectionOrNone(WorkflowKeys.TIERING.group())
                                .map(policy -> WorkflowKeys.TIERING.read(policy, tier.name(), tierNames, false))
                                .orElse(Tiering.NONE))
                .describing(section.get(WorkflowKeys.TIER_DESCRIBED));
    }

    private URI claim(YamlSection section, Setting<URI> key, String title, Path fallback, S3Spec server) {
        Place place = new Place(title, section.find(key).orElse(ParseContext.uriOf(fallback)), server.endpoint());
        for (Place other : places) {
            if (other.holds(place.uri(), place.endpoint()) || place.holds(other.uri(), other.endpoint())) {
                section.report(key, title + " and " + other.title() + " overlap; give each a folder of its own");
            }
        }
        places.add(place);
        return place.uri();
    }

    void checkSource(YamlSection section, WorkflowKey key, URI source) {
        for (Place place : places) {
            if (place.holds(source, s3.endpoint())) {
                section.report(key, "lies in " + place.title() + ", whose files Weir deletes; keep input apart");
            }
        }
    }

    S3Spec s3() {
        return s3;
    }

    DeclaredNames tierNames() {
        return tierNames;
    }

    SpoolSpec spool() {
        return spool;
    }

    List<LinkSpec> links() {
        return List.copyOf(links.values());
    }

    /** Empty only where a problem has been reported. */
    List<TierSpec> tiers() {
        return tiers;
    }
}
