package dev.weir.operators.transfer;

import dev.weir.filters.transform.FilterTransforms;
import dev.weir.model.vision.VisionFactory;

/** What makes reduced versions: Weir's own transform and users' {@code Transform} classes, or filters. */
record Transforms(VisionFactory vision, FilterTransforms filters) {}
