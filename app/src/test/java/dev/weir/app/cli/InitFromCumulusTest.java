package dev.weir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.Site;
import dev.weir.app.WithSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class InitFromCumulusTest extends WithSite {
    @Test
    void writesEveryCollectionAndSaysWhatItLeftOut() throws IOException {
        String rain = json("rain.json", "{\"name\": \"rain\", \"version\": \"1\", \"url_path\": \"x\"}");
        String snow = json("snow.json", "{\"name\": \"snow\", \"version\": \"2\"}");
        Path file = site.root.resolve("archive.yaml");

        Site.Result result = site.weir("init", "--from-cumulus", rain, "--from-cumulus", snow, file.toString());

        assertThat(result.exit()).isZero();
        assertThat(result.out()).contains("rain/1: Left out of \"rain.json\": \"url_path\"", "watches ./notifications");
        assertThat(file).content().contains("name: \"rain\"", "name: \"snow\"");
    }

    @Test
    void writesNothingForOtherJson() throws IOException {
        Path file = site.root.resolve("archive.yaml");

        Site.Result result = site.weir("init", "--from-cumulus", json("other.json", "{}"), file.toString());

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("other.json: is neither a Cumulus collection");
        assertThat(file).doesNotExist();
    }

    private String json(String name, String text) throws IOException {
        return Files.writeString(site.root.resolve(name), text).toString();
    }
}
