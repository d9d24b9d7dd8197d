package dev.weir.model.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.Routing;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.Route;
import dev.weir.testing.Samples;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Routes that read filters' columns, some of which are missing. */
class MissingResultTest {
    private static final Granule CHUNK =
            Samples.granule("g", Samples.NOON, 1, "hot").granule();
    private static final FilterGraph BLUR = new FilterGraph(List.of(new FilterSpec(
            "blur", BuiltInFilter.THUMBNAIL, List.of(), null, Declaration.EMPTY.withColumn("mean", ColumnType.FLOAT))));
    private static final FilterColumns FAILED = new FilterColumns(Map.of(), Map.of("blur.mean", "blur"));

    private static Routing route(String when, int priority, FilterColumns columns) {
        return new Router(List.of(new Route(when, priority, "first"), new Route(null, 2, "last")), BLUR)
                .route(CHUNK, columns);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        blur.mean < 40                       ; 1 ; first
        !(blur.mean < 40)                    ; 1 ; first
        blur.mean < 40                       ; 3 ; last
        blur.mean < 40 && camera == 'south'  ; 1 ; last
        blur.mean < 40 && camera == 'north'  ; 1 ; first
        blur.mean < 40 || camera == 'north'  ; 3 ; first
        """)
    void aGranuleTakesTheMostUrgentRouteThatItCouldHaveMatched(String when, int priority, String tier) {
        assertThat(route(when, priority, FAILED).tier()).isEqualTo(tier);
    }

    @Test
    void aColumnThatIsKnownOrNullDecidesAsAnyOther() {
        assertThat(route("blur.mean < 40", 1, new FilterColumns(Map.of("blur.mean", 39.0), Map.of()))
                        .reason())
                .isEqualTo("route 1: blur.mean < 40");
        assertThat(route("blur.mean < 40", 1, FilterColumns.NONE).tier()).isEqualTo("last");
        assertThat(route("blur.mean < 40", 1, FAILED).reason())
                .endsWith("(the filter blur has no result, so it may match)");
    }
}
