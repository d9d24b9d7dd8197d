package dev.weir.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.FilledCatalog;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.Timeline;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the commands say of footage that was cataloged before there was a rule. */
class CameraClockTest extends WithSite {
    private static final Instant FACTORY = Instant.parse("2020-01-01T00:00:00Z");

    private final Instant now = Instant.now();

    @Test
    void newFootageWithAnOldDateIsKeptAndOnlyAStepBackIsAnAlarm() throws IOException {
        Path workflow = Path.of(site.workflow("", ""));
        Files.writeString(
                workflow,
                "    granule_invalidations: [{type: science_date, maximum_minutes_old: 43200}]\n",
                StandardOpenOption.APPEND);
        FilledCatalog.fill(
                site,
                workflow,
                List.of(
                        chunk("right", "north", minutesAgo(9), minutesAgo(9)),
                        chunk("reset", "north", FACTORY, minutesAgo(5)),
                        chunk("card", "north", FACTORY, FACTORY),
                        chunk("unset", "south", FACTORY, minutesAgo(9)),
                        chunk("set", "south", minutesAgo(5), minutesAgo(5))));

        assertThat(site.weir("rolloff", "plan", "gate", "--json").json().get("granules"))
                .singleElement()
                .asString()
                .contains("card");
        assertThat(site.weir("rolloff", "plan", "gate", "--json", "--at", "+31d")
                        .json()
                        .get("granules"))
                .hasSize(5);
        assertThat(site.weir("explain", "reset").out()).contains("It comes due at", "30d since its arrival");
        Site.Result status = site.weir("status", "--check");
        assertThat(status.exit()).isEqualTo(1);
        assertThat(status.err()).contains("1 alarm: camera_clock_back");
        assertThat(status.out()).contains("the time of camera north of gate/1 stepped back");
    }

    private Instant minutesAgo(int minutes) {
        return now.minus(Duration.ofMinutes(minutes));
    }

    private CatalogRow chunk(String id, String camera, Instant time, Instant savedAt) {
        Granule granule = new Granule(
                Samples.granule(id, time, 1, "hot").granule().key(),
                "local",
                new Timeline(time, time, time, null, now, now, savedAt),
                new Footage(camera, 1, Map.of(), 0, false),
                null,
                List.of(),
                List.of(),
                "");
        return CatalogRow.of(new RoutedGranule(granule, new Routing(1, "hot", "route 1")), List.of());
    }
}
