package dev.weir.connectors.notice;

import static dev.weir.connectors.notice.Messages.umm;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataTimesTest {
    private static final Instant BEGIN = Instant.parse("1964-08-28T00:00:00Z");
    private static final Instant PRODUCED = Instant.parse("2024-05-01T00:00:00Z");

    @Test
    void readsUmmG() throws BadInputException {
        assertThat(MetadataTimes.read("a.cmr.json", ("\uFEFF" + umm()).getBytes(UTF_8)))
                .isEqualTo(new SceneTimes(BEGIN, BEGIN, PRODUCED, false));
    }

    @Test
    void readsEcho10() throws BadInputException {
        String xml = "\uFEFF<?xml version='1.0'?>\r\n<Granule><DataGranule><ProductionDateTime>2024-05-01 00:00:00"
                + "</ProductionDateTime></DataGranule><Temporal><RangeDateTime><BeginningDateTime>\r\n 1964-08-28"
                + "</BeginningDateTime></RangeDateTime></Temporal></Granule>";

        assertThat(MetadataTimes.read("a.CMR.XML", xml.getBytes(UTF_8)))
                .isEqualTo(new SceneTimes(BEGIN, null, PRODUCED, false));
    }

    @Test
    void readsNoExternalEntity(@TempDir Path folder) throws IOException {
        URI other = Files.writeString(folder.resolve("time"), "2024-05-01").toUri();
        String xml = "<!DOCTYPE Granule [<!ENTITY t SYSTEM '" + other + "'>]>"
                + "<Granule><SingleDateTime>&t;</SingleDateTime></Granule>";

        assertThatThrownBy(() -> MetadataTimes.read("a.cmr.xml", xml.getBytes(UTF_8)))
                .hasMessageContaining("a.cmr.xml: it is not valid XML");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.cmr.json | {}      | not UMM-G
            a.cmr.json | {       | cut off
            a.cmr.xml  | <html/> | not ECHO 10
            a.cmr.xml  | <Granule><SingleDateTime>soon</SingleDateTime></Granule> | <SingleDateTime> is wrong: 'soon'
            """)
    void namesTheFileAndTheFault(String name, String content, String cause) {
        assertThatThrownBy(() -> MetadataTimes.read(name, content.getBytes(UTF_8)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(name, cause);
    }
}
