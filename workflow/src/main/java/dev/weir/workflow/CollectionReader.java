package dev.weir.workflow;

import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.CollectionSpec.Intake;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.GranuleSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.SourceSpec;
import dev.weir.model.workflow.Tiering;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns each {@link CollectionDraft} into a checked {@link CollectionSpec}, for {@link WorkflowLoader}. */
final class CollectionReader {
    private CollectionReader() {}

    static List<CollectionSpec> read(YamlSection root, List<CollectionDraft> drafts, StorageReader storage) {
        InputKindResolver intakes = new InputKindResolver(drafts);
        InvalidationGraph invalidators = new InvalidationGraph(drafts);
        Map<CollectionId, CollectionSpec> collections = new LinkedHashMap<>();
        for (CollectionDraft draft : drafts) {
            YamlSection section = draft.section();
            Intake intake = intakes.of(draft);
            CameraSpec camera = CameraKeys.read(section.section(CameraKeys.CAMERA));
            Optional<FilterGraph> filters = FilterList.read(section, intake);
            RouteList routes = RouteList.read(section, storage, filters, intake);
            GranuleSpec granules = GranuleKeys.read(draft, drafts, routes.forNotices());
            if (granules.reference()
                    && filters.filter(graph -> !graph.isEmpty()).isPresent()) {
                section.report(
                        FilterKeys.FILTERS,
                        "does not go with granules.blobs: reference, since Weir then has no files to give a filter");
            }
            Map<String, Tiering> tiering = tiering(section, intake, storage.tierNames());
            if (intake == Intake.NOTICES) {
                storage.tiers().stream()
                        .filter(tier -> !tiering.containsKey(tier.name()))
                        .forEach(tier -> TieringKeys.checkForSatellites(tier, section));
            }
            boolean destroys = storage.tiers().stream()
                    .map(tier -> tiering.getOrDefault(tier.name(), tier.tiering()))
                    .anyMatch(policy -> policy.delete() || policy.transform() != null);
            RolloffSpec rolloff = RolloffKeys.read(root, draft, invalidators, destroys);
            if (draft.id().isEmpty() || draft.source().isEmpty()) {
                continue;
            }
            CollectionId id = draft.id().get();
            SourceSpec source = draft.source().get();
            if (intake == Intake.FRAMES && source instanceof KafkaSpec kafka) {
                source = new KafkaSpec(kafka.bootstrap(), kafka.topic(), kafka.properties(), draft.allowed());
            }
            CollectionSpec collection = new CollectionSpec(
                    id.name(),
                    id.version(),
                    source,
                    intake,
                    camera,
                    routes.forFrames(),
                    granules,
                    rolloff,
                    tiering,
                    filters.orElse(null));
            if (collections.putIfAbsent(id, collection) != null) {
                section.report(CollectionKeys.NAME, "there is already a collection " + draft.title());
            }
        }
        return List.copyOf(collections.values());
    }

    private static Map<String, Tiering> tiering(YamlSection collection, Intake intake, DeclaredNames tiers) {
        TieringKeys keys = CollectionKeys.TIERING;
        Map<String, Tiering> policies = new LinkedHashMap<>();
        collection.namedOrNone(keys.group()).forEach((tier, section) -> {
            tiers.check(collection, keys.group(), tier);

            policies.put(
                    tier,
                    section.map(policy -> keys.read(policy, tier, tiers, intake == Intake.NOTICES))
                            .orElse(Tiering.NONE));
        });
        return policies;
    }
}
