package dev.weir.connectors.notice;

import static dev.weir.connectors.notice.Messages.SOURCE;
import static dev.weir.connectors.notice.Messages.cnm;
import static dev.weir.connectors.notice.Messages.collection;
import static dev.weir.connectors.notice.Messages.inSns;
import static dev.weir.connectors.notice.Messages.json;
import static dev.weir.connectors.notice.Messages.notice;
import static dev.weir.connectors.notice.Messages.reader;
import static dev.weir.connectors.notice.Messages.reject;
import static dev.weir.connectors.notice.Messages.s3;
import static dev.weir.connectors.notice.Messages.stac;
import static dev.weir.connectors.notice.Messages.umm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressingTest {
    private static final NoticeReader SHARED = reader(
            collection("rain", "006", false, null),
            collection("rain", "7.0", false, null),
            collection("n\u00e9ve", "1", false, "^(N.*)\\.nc$"),
            collection("Sea Ice Daily", "2", false, "^(ICE.*)\\.(hdf|cmr)"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'name':'rain','version':'6'}  | rain/006
            {'name':'rain','version':'v7'} | rain/7.0
            'rain.v006'                    | rain/006
            'rain_7'                       | rain/7.0
            'ne\u0301ve'                   | n\u00e9ve/1
            'n\u00e9ve.v9'                 | n\u00e9ve/1
            """)
    void goesToTheCollectionItNames(String carried, String expected) {
        assertThat(notice(SHARED, SOURCE, cnm().replace("\"rain\"", json(carried)))
                        .collection())
                .hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"snow", "rain", "rain_8", "n\u00e9ve_L2", "n\u00e9ve.vapour"})
    void namesBothWhereNoneFits(String carried) {
        Reject refused = reject(SHARED, SOURCE, cnm().replace("rain", carried));

        assertThat(refused.code()).isEqualTo(RejectCode.UNKNOWN_COLLECTION);
        assertThat(refused.message()).contains("'" + carried + "'", "rain/006, rain/7.0, n\u00e9ve/1, Sea Ice Daily/2");
        assertThat(refused.collection()).hasToString("rain/006");
        assertThat(refused.granuleId()).isEqualTo("g1");
    }

    @Test
    void aTitleOrAConceptIdIsANameOrLeavesItToTheIdPattern() {
        String titled = umm().replace(json("'ShortName':'rain'"), json("'EntryTitle':'Sea Ice Daily'"));
        String concept = stac("a.tif").replace("rain", "C12-P");

        assertThat(notice(SHARED, SOURCE, titled).collection().name()).isEqualTo("Sea Ice Daily");
        assertThat(notice(reader(collection("C12-P", "1", false, null)), SOURCE, concept)
                        .granuleId())
                .isEqualTo("g1");
        assertThat(notice(SHARED, SOURCE, concept.replace("g1", "N1.nc")).granuleId())
                .isEqualTo("N1");
        assertThat(reject(concept).message()).contains("'C12-P'", "rain/13");
    }

    @Test
    void withoutANameTheIdPatternDecides() {
        assertThat(notice(SHARED, SOURCE, s3("in/N1.nc")).collection().name()).isEqualTo("n\u00e9ve");
        assertThat(reject(SHARED, SOURCE, s3("x.nc")).message()).contains("names no collection", "'x.nc'", "rain/006");
    }

    @ParameterizedTest
    @CsvSource({"a/b/ICE1.hdf, ICE1", "ICE1.hdf.met, ICE1", "other, other"})
    void extractsACnmIdAsCumulusDoes(String product, String id) {
        String message = cnm().replace("rain", "Sea Ice Daily").replace("\"g1\"", '"' + product + '"');

        assertThat(notice(SHARED, SOURCE, message).granuleId()).isEqualTo(id);
    }

    @Test
    void differentObjectsGetDifferentIds() {
        assertThat(Stream.of("a/ICE1.hdf", "b/ICE1.hdf", "ICE1.hdf", "a/ICE1.hdf.met", "a/ICE1.cmr.xml")
                        .map(key -> notice(SHARED, SOURCE, s3(key)).granuleId()))
                .containsExactly("a/ICE1", "b/ICE1", "ICE1", "a/ICE1.hdf.met", "a/ICE1.cmr.xml");
    }

    @Test
    void onlyTheSenderOfANotificationIsAnswered() {
        NoticeReader two = reader(collection("snow", "1", false, null), collection("rain", "13", false, null));

        assertThat(notice(two, SOURCE, inSns(cnm())).delivery().respond()).isTrue();
        assertThat(reject(two, SOURCE, cnm().replace("123000", "-1")).respond()).isTrue();
        assertThat(reject(cnm().replace("product", "produce")).respond()).isTrue();
        assertThat(notice(two, SOURCE, cnm().replace("rain", "snow")).delivery().respond())
                .isFalse();
        assertThat(notice(umm()).delivery().respond()).isFalse();
        assertThat(reject(cnm().replace("product", "response")).respond()).isFalse();
    }
}
