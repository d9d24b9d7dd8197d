package dev.weir.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.net.HttpCookie;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MediaCookiesTest {
    private Duration elapsed = Duration.ZERO;

    /** It never drops a cookie, so only the console's side can end one. */
    private final Map<String, String> browser = new HashMap<>();

    private final MediaCookies cookies = new MediaCookies(new Ticker() {
        @Override
        public long read() {
            return elapsed.toNanos();
        }
    });

    @Test
    void onlyARenewalProlongsACookie() {
        renew("1", "ann");
        Map<String, String> first = Map.copyOf(browser);
        for (int round = 0; round < 3; round++) {
            renew("1", "ann");
            elapsed = elapsed.plus(MediaCookies.LIFETIME).minusSeconds(1);
            assertThat(cookies.tokenHashes(first)).containsExactly("ann");
        }

        elapsed = elapsed.plusSeconds(1);

        assertThat(cookies.tokenHashes(browser)).isEmpty();
    }

    @Test
    void aTabEndsItsOwnAndASignOutEndsAll() {
        List.of("1", "2", "3").forEach(tab -> renew(tab, "ann"));

        assertThat(cookies.end(browser, "1")).singleElement().asString().contains("=; Max-Age=0");
        assertThat(cookies.tokenHashes(browser)).hasSize(2);
        assertThat(cookies.end(browser, null)).hasSize(3);
        assertThat(cookies.tokenHashes(browser)).isEmpty();
    }

    @Test
    void anotherTokenEndsTheCookiesOfEveryTab() {
        renew("1", "ann");
        renew("2", "ann");
        Map<String, String> anns = Map.copyOf(browser);

        renew("2", "bob");

        assertThat(cookies.tokenHashes(anns)).isEmpty();
        assertThat(cookies.tokenHashes(browser)).containsExactly("bob");
    }

    private void renew(String tab, String tokenHash) {
        for (String header : cookies.renew(browser, tab, tokenHash, false)) {
            HttpCookie cookie = HttpCookie.parse(header).get(0);
            if (cookie.getMaxAge() > 0) {
                browser.put(cookie.getName(), cookie.getValue());
            }
        }
    }
}
