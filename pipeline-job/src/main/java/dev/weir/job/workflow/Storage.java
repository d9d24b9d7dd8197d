package dev.weir.job.workflow;

import dev.weir.job.workflow.Key.Setting;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.SpoolSpec;
import dev.weir.model.workflow.TierSpec;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the spool, the links and the tiers. Weir deletes from these folders, so none may hold another, or input. */
final class Storage {
    static final String HOT = "hot";
    static final String COLD = "cold";

    private record Place(String title, Path folder) {}

    private final List<Place> places = new ArrayList<>();
    private final DeclaredNames linkNames = new DeclaredNames("link");
    private final DeclaredNames tierNames = new DeclaredNames("tier");
    private final Map<String, LinkSpec> links = new LinkedHashMap<>();
    private final List<TierSpec> tiers = new ArrayList<>();
    private final SpoolSpec spool;

    Storage(Section root, Path home) {
        links.put(Keys.UPLINK, new LinkSpec(Keys.UPLINK, null));
        root.named(Keys.LINKS)
                .forEach((name, link) -> links.put(name, new LinkSpec(name, orNull(link.get(Keys.BANDWIDTH)))));
        links.keySet().forEach(name -> linkNames.add(name, name));

        List<Section> listed = root.list(Keys.TIERS);
        listed.forEach(tier -> readTier(tier, home));
        if (listed.isEmpty()) {
            addDefaultTier(HOT, home);
            addDefaultTier(COLD, home);
        }

        Section section = root.section(Keys.SPOOL);
        spool = new SpoolSpec(
                claim(section, Keys.SPOOL_URI, "the spool", home.resolve("spool")),
                orNull(section.get(Keys.SPOOL_CAPACITY)));
    }

    private void addDefaultTier(String name, Path home) {
        Path folder = home.resolve("tiers").resolve(name);
        tierNames.add(name, name);
        places.add(new Place("tier \"" + name + "\"", folder));
        tiers.add(new TierSpec(name, Surroundings.uriOf(folder), Keys.UPLINK));
    }

    private void readTier(Section tier, Path home) {
        linkNames.check(tier, Keys.TIER_LINK);
        tier.find(Keys.TIER_NAME).ifPresent(name -> {
            String written = tier.written(Keys.TIER_NAME);
            if (!tierNames.add(name, written)) {
                tier.report(Keys.TIER_NAME, "there is already a tier \"" + written + "\"");
                return;
            }
            URI uri = claim(
                    tier,
                    Keys.TIER_URI,
                    "tier \"" + written + "\"",
                    home.resolve("tiers").resolve(name));
            tiers.add(new TierSpec(name, uri, tier.get(Keys.TIER_LINK)));
        });
    }

    private URI claim(Section section, Setting<Path> key, String title, Path fallback) {
        Path folder = section.find(key).orElse(fallback);
        for (Place other : places) {
            if (folder.startsWith(other.folder()) || other.folder().startsWith(folder)) {
                section.report(key, title + " and " + other.title() + " overlap; give each a folder of its own");
            }
        }
        places.add(new Place(title, folder));
        return Surroundings.uriOf(folder);
    }

    void checkSource(Section source, Path folder) {
        for (Place place : places) {
            if (folder.startsWith(place.folder())) {
                source.report(Keys.FOLDER, "lies in " + place.title() + ", whose files Weir deletes; keep input apart");
            }
        }
    }

    void checkTier(Section section, Setting<String> key) {
        tierNames.check(section, key);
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

    private static @Nullable Long orNull(OptionalLong limit) {
        return limit.isPresent() ? Long.valueOf(limit.getAsLong()) : null;
    }
}
