package dev.weir.app.verify;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.connectors.label.StoreGuard;
import dev.weir.job.RemakingSpool;
import dev.weir.job.WorkflowStores;
import dev.weir.model.store.BlobStore;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.vision.video.FfmpegVideos;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A workflow's stores, opened so that reading changes nothing: no marker is made, and no job's upload is discarded. */
record Places(String site, List<Place> all) implements Closeable {

    static Places of(Deployment deployment) {
        Workflow workflow = deployment.workflow();
        WorkflowStores stores = new WorkflowStores(workflow, deployment.catalogSettings(), Instant.EPOCH);
        List<Place> all = new ArrayList<>();
        for (TierSpec tier : workflow.tiers()) {
            double rate = workflow.links().stream()
                    .filter(link -> link.name().equals(tier.link()))
                    .map(LinkSpec::bytesPerSecond)
                    .filter(Objects::nonNull)
                    .mapToDouble(Long::doubleValue)
                    .findFirst()
                    .orElse(Double.POSITIVE_INFINITY);
            StoreGuard guard = stores.guard(tier.name());
            all.add(new Place(tier.name(), false, guard.location().store(), rate, guard));
        }
        StoreGuard guard = stores.guard(Place.SPOOL);
        BlobStore store = new RemakingSpool(guard.location().store(), new FfmpegVideos());
        all.add(new Place(Place.SPOOL, true, store, Double.POSITIVE_INFINITY, guard));
        return new Places(workflow.site(), all);
    }

    /** All of them for no name. */
    List<Place> named(@Nullable String name) {
        if (name == null) {
            return all;
        }
        return List.of(all.stream()
                .filter(place -> place.name().equals(name))
                .findFirst()
                .orElseThrow(() -> CommandFailure.usage("There is no tier " + name + ". Name one of: "
                        + String.join(", ", Lists.transform(all, Place::name)) + ".")));
    }

    Optional<Place> keeping(Expected object) {
        return all.stream().filter(place -> place.keeps(object, site)).findFirst();
    }

    @Override
    public void close() throws IOException {
        try (Closer closer = Closer.create()) {
            all.forEach(place -> closer.register(place.store()));
        }
    }
}
