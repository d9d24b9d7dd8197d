package dev.weir.model.workflow;

import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.filter.Trait;
import java.util.Locale;

/** The filters that come with Weir. A workflow names them in lower case, under {@code uses}. */
public enum BuiltInFilter implements FilterCode {
    OBJECT_DETECTOR,
    HUMAN_DETECTOR,
    THUMBNAIL;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** It is known without running anything, so every command can check a workflow against it. */
    public Declaration declaration() {
        return switch (this) {
            case OBJECT_DETECTOR ->
                Declaration.EMPTY
                        .withTrait(Trait.DETECTIONS)
                        .withColumn(FilterNames.FRAMES_INFERRED, ColumnType.INT)
                        .withColumn(FilterNames.FRAMES_REUSED, ColumnType.INT);
            case HUMAN_DETECTOR -> Declaration.EMPTY.withColumn(FilterNames.HUMAN_PERCENT, ColumnType.FLOAT);
            case THUMBNAIL -> Declaration.EMPTY;
        };
    }
}
