package dev.weir.model.workflow;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules for the names of filters and their columns, which become names in routes and in the catalog's tables. */
public final class FilterNames {
    public static final String COUNTS = "counts";
    public static final String HUMAN_PERCENT = "human_percent";
    public static final String FRAMES_INFERRED = "frames_inferred";
    public static final String FRAMES_REUSED = "frames_reused";

    /** A filter that declares a column of one of these names fills the granule's own column of that name. */
    public static final ImmutableMap<String, ColumnType> STANDARD = ImmutableMap.of(
            HUMAN_PERCENT, ColumnType.FLOAT, FRAMES_INFERRED, ColumnType.INT, FRAMES_REUSED, ColumnType.INT);

    /** The columns that Weir puts before a filter's own in the table of its rows, and in their history. */
    public static final ImmutableSet<String> OF_ROWS = ImmutableSet.of(
            "collection", "version", "granule_id", "revision", "site", "fingerprint", "made_at", "row_index", "newest");

    /** The columns of {@code live_granules}, beside which each filter gets one under its id. */
    public static final ImmutableSet<String> OF_GRANULES = ImmutableSet.copyOf(Splitter.on(' ')
            .split(
                    "collection version granule_id revision site camera begin_time end_time frame_count counts human_percent"
                            + " clock_suspect priority routed_tier route size_bytes blobs produced_at published_at received_at"
                            + " processed_at written_at ingested_at source concept_id cmr_revision files frames_inferred frames_reused"
                            + " flags saved_at state tier held reduced pinned withdrawn detections_result_id"));

    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,62}");
    private static final String RULE = "must begin with a letter, and have at most 63 lower-case letters, digits and _";
    private static final int MOST_COLUMNS = 200;

    private FilterNames() {}

    /** Throws IllegalArgumentException with a message for the user. */
    public static void checkId(String id) {
        checkArgument(NAME.matcher(id).matches(), "the id \"%s\" %s", Ascii.truncate(id, 80, "..."), RULE);
        checkArgument(
                !OF_GRANULES.contains(id) && !id.equals("live_granules"),
                "\"%s\" is a name that the catalog uses; give the filter another id",
                id);
    }

    /** Throws IllegalArgumentException with a message for the user. */
    public static void check(Declaration declared) {
        checkArgument(
                declared.columns().size() + declared.rows().size() <= MOST_COLUMNS,
                "it declares more than %s columns",
                MOST_COLUMNS);
        for (String name :
                Iterables.concat(declared.columns().keySet(), declared.rows().keySet())) {
            checkArgument(
                    NAME.matcher(name).matches(),
                    "the name of its column \"%s\" %s",
                    Ascii.truncate(name, 80, "..."),
                    RULE);
        }
        for (String name : declared.rows().keySet()) {
            checkArgument(
                    !OF_ROWS.contains(name),
                    "its rows cannot have a column \"%s\", since Weir adds one of that name",
                    name);
        }
        STANDARD.forEach((name, type) -> checkArgument(
                declared.columns().getOrDefault(name, type) == type,
                "its column %s must have the type %s",
                name,
                type));
    }

    /** The columns that are spelled with the filter's id before them. */
    public static Map<String, ColumnType> ownColumns(Declaration declared) {
        return Maps.filterKeys(declared.columns(), name -> !STANDARD.containsKey(name));
    }
}
