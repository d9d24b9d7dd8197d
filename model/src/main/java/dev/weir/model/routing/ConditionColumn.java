package dev.weir.model.routing;

import com.google.common.collect.Maps;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.Timeline;
import dev.weir.model.workflow.FilterNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column of the granules table that a condition can read. Every number is a double; see {@link ConditionRewriter}. */
record ConditionColumn(String name, CelType type, Function<Granule, @Nullable Object> read) {
    static final String COUNTS = FilterNames.COUNTS;
    static final CelType COUNTS_TYPE = MapType.create(SimpleType.STRING, SimpleType.DOUBLE);

    static final List<ConditionColumn> ALL = List.of(
            new ConditionColumn("collection", SimpleType.STRING, g -> g.key().collection()),
            new ConditionColumn("version", SimpleType.STRING, g -> g.key().version()),
            new ConditionColumn("granule_id", SimpleType.STRING, g -> g.key().granuleId()),
            new ConditionColumn(
                    "revision", SimpleType.DOUBLE, g -> (double) g.key().revision()),
            new ConditionColumn("site", SimpleType.STRING, Granule::site),
            ofFootage("camera", SimpleType.STRING, Footage::camera),
            ofTime("begin_time", Timeline::beginTime),
            ofTime("end_time", Timeline::endTime),
            ofFootage("frame_count", SimpleType.DOUBLE, f -> (double) f.frameCount()),
            ofFootage("frames_inferred", SimpleType.DOUBLE, f -> (double) f.framesInferred()),
            ofFootage("frames_reused", SimpleType.DOUBLE, f -> (double) f.framesReused()),
            ofFootage(
                    COUNTS,
                    COUNTS_TYPE,
                    f -> f.counts() == null ? null : Maps.transformValues(f.counts(), Integer::doubleValue)),
            ofFootage("human_percent", SimpleType.DOUBLE, Footage::humanPercent),
            ofFootage("clock_suspect", SimpleType.BOOL, Footage::clockSuspect),
            new ConditionColumn("size_bytes", SimpleType.DOUBLE, g -> (double) g.sizeBytes()),
            ofTime("produced_at", Timeline::producedAt),
            ofTime("published_at", Timeline::publishedAt),
            ofTime("received_at", Timeline::receivedAt),
            ofTime("processed_at", Timeline::processedAt));

    private static ConditionColumn ofTime(String name, Function<Timeline, @Nullable Object> read) {
        return new ConditionColumn(name, SimpleType.TIMESTAMP, g -> read.apply(g.timeline()));
    }

    private static ConditionColumn ofFootage(String name, CelType type, Function<Footage, @Nullable Object> read) {
        return new ConditionColumn(name, type, g -> g.footage() == null ? null : read.apply(g.footage()));
    }

    /** Leaves empty columns out. CEL then treats them as SQL treats null: no comparison with one is true. */
    static Map<String, Object> valuesOf(Granule granule) {
        Map<String, Object> values = new HashMap<>();
        for (ConditionColumn column : ALL) {
            Object value = column.read.apply(granule);
            if (value != null) {
                values.put(column.name, value);
            }
        }
        return values;
    }
}
