package dev.weir.model.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.Timeline;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.Route;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {
    private static final Instant NOON = Instant.parse("2025-06-01T12:00:00Z");
    private static final Route REST = new Route(null, 9, "cold");
    private static final Granule STREET =
            granule(new Footage("north", 3, Map.of("person", 2, "traffic light", 1), 50, false));
    private static final Granule SCAN = granule(null);

    private static Granule granule(Footage footage) {
        return new Granule(
                new GranuleKey("gate", "006", "g-1", 1),
                "depot",
                new Timeline(NOON, NOON.plusSeconds(9), null, null, NOON.plusSeconds(60), NOON.plusSeconds(61)),
                footage,
                null,
                List.of(new Blob("frames.tar", BlobKind.PRIMARY, 5_000_000_000L, "")),
                List.of(),
                "key");
    }

    private static boolean matches(String when, Granule granule) {
        return new Router(List.of(new Route(when, 1, "hot"), REST), FilterGraph.FOR_FOOTAGE)
                        .route(granule, FilterColumns.NONE)
                        .priority()
                == 1;
    }

    @Test
    void theFirstMatchWinsAndSaysWhy() {
        Router router = new Router(
                List.of(
                        new Route("counts.dog > 0", 1, "hot"),
                        new Route("human_percent\n  >= 5\n", 3, "warm"),
                        new Route("frame_count > 0", 2, "hot"),
                        REST),
                FilterGraph.FOR_FOOTAGE);

        assertThat(router.route(STREET, FilterColumns.NONE))
                .isEqualTo(new Routing(3, "warm", "route 2: human_percent >= 5"));
        assertThat(router.route(SCAN, FilterColumns.NONE))
                .isEqualTo(new Routing(9, "cold", "route 4: no earlier route matched"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "human_percent >= 5",
                "human_percent == 50 && human_percent != 0 && human_percent * 2 == 100",
                "frame_count > 2.5 && frame_count == 3.0 && frame_count in [1, 3] && frame_count % 2 == 1",
                "counts.person / frame_count > 0.5",
                "counts.dog == 0 && counts['fire hydrant'] == 0 && counts.dog + counts.person == 2",
                "counts['traffic light'] > 0",
                "has(counts.person) && !has(counts.dog) && 'person' in counts && !('dog' in counts)",
                "['dog', 'person'].exists(label, counts[label] > 1)",
                "counts.exists_one(label, counts[label] == 2)",
                "size(counts) == 2 && camera.size() == 5",
                "camera in ['north', 'south'] && camera.startsWith('no') && camera.matches('^n.*h$')",
                "collection == 'gate' && version == '006' && granule_id == 'g-1' && revision == 1 && site == 'depot'",
                "size_bytes == 5000000000 && !clock_suspect",
                "begin_time > timestamp('2025-01-01T00:00:00Z') && end_time - begin_time == duration('9s')",
                "begin_time.getHours('Europe/Berlin') == 14 && processed_at > received_at",
                "produced_at < received_at || camera == 'north'"
            })
    void matchesAsWritten(String when) {
        assertThat(matches(when, STREET)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "human_percent == 0",
                "counts.dog > 0",
                "published_at < received_at",
                "!(published_at < received_at)",
                "int(camera) > 0",
                "!(int(camera) > 0)",
                "counts.dog / counts.cat > 0.5"
            })
    void falseEmptyAndFailingConditionsDoNotMatch(String when) {
        assertThat(matches(when, STREET)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"camera != 'x'", "human_percent < 5", "counts.dog == 0", "!has(counts.dog)", "!clock_suspect"})
    void aGranuleWithoutFootageMatchesNoCameraCondition(String when) {
        assertThat(matches(when, SCAN)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
                    humans > 5                            # there is no column or function humans
                    camera == north                       # Text goes in quotes
                    human_percent                         # must be true or false
                    counts.dog                            # must be true or false
                    frame_count > 1 AND camera = 'a'      # write && for AND; write == to compare
                    camera IN ('a', 'b')                  # write a list as
                    human_percent >= 5%                   # without %
                    version == 6                          # == does not apply to (string, number)
                    camera == 'this and that' && x        # there is no column or function x
                    begin_time > '2025-01-01'             # a time is timestamp(
                    begin_time > timestamp('2025-01-01')  # '2025-01-01' is not a time like
                    end_time - begin_time > duration('1d')# '1d' is not a duration
                    camera.matches('*north')              # is not a regular expression
                    begin_time.getHours('Berlin') > 1     # is not a time zone
                    frame_count >                         # is not a valid condition
                    """)
    void aBadConditionSaysWhatToWrite(String when, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RouteCondition.compile(when, FilterGraph.FOR_FOOTAGE))
                .withMessageContaining(message);
    }

    @Test
    void videoThatCannotBeDecodedIsRoutedAsIfItShowedAPerson() {
        Granule cutOff = granule(new Footage("north", 0, 0, Map.of(), 0.0, false, 0, List.of(GranuleFlag.UNDECODABLE)));

        assertThat(matches("human_percent >= 5", cutOff)).isTrue();
        assertThat(matches("counts.person > 0", cutOff)).isTrue();
        assertThat(matches("human_percent == 0", cutOff)).isTrue();
        assertThat(matches("counts.person > 0 && camera == 'south'", cutOff)).isFalse();
    }

    @Test
    void routesMustEndInACatchAll() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Router(List.of(new Route("true", 1, "hot")), FilterGraph.FOR_FOOTAGE))
                .withMessage("the last route must have no condition");
    }
}
