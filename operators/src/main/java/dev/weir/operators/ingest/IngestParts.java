package dev.weir.operators.ingest;

import dev.weir.model.catalog.DetectionsFormat;
import dev.weir.model.store.Stores;
import dev.weir.model.vision.Videos;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import java.io.Serializable;
import java.time.Clock;

/** What the steps that read a granule's content are made from. */
public record IngestParts(
        Workflow workflow,
        Stores stores,
        VisionFactory vision,
        Videos videos,
        DetectionsFormat detectionsFormat,
        Clock clock)
        implements Serializable {
    CollectionSpec collection(CollectionId id) {
        return workflow.collection(id).orElseThrow();
    }
}
