package dev.weir.app.verify;

import dev.weir.app.output.Text;
import java.time.Duration;
import java.time.Instant;

/** Counts the objects of one step, and says how far it is every few seconds. */
final class Progress {
    private static final Duration EVERY = Duration.ofSeconds(3);

    private final String step;
    private final Verification.Setting setting;
    private Instant lastSaid;
    private long done;

    Progress(String step, Verification.Setting setting) {
        this.step = step;
        this.setting = setting;
        this.lastSaid = setting.clock().instant();
        setting.notes().accept(step);
    }

    void advance() {
        done++;
        Instant now = setting.clock().instant();
        if (now.isAfter(lastSaid.plus(EVERY))) {
            lastSaid = now;
            setting.notes().accept(step + ": " + Text.count(done, "object") + " so far");
        }
    }
}
