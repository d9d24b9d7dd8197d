package dev.weir.app.send;

import dev.weir.app.output.PassedOver;
import dev.weir.app.output.Text;
import dev.weir.model.units.Sizes;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/**
 * What one {@code weir send} did.
 *
 * @param refused the first hundred of the {@code filesRefused}
 * @param passedOver the files that were not taken for frames, by kind
 */
public record SendSummary(
        String topic,
        long framesSent,
        long bytesSent,
        long framesLeft,
        long filesRefused,
        List<Refusal> refused,
        Map<String, Long> passedOver,
        String log) {
    /** A file that was not sent. */
    public record Refusal(String file, String cause) {}

    public void print(PrintWriter out) {
        out.println("Sent " + Text.count(framesSent, "frame") + " (" + Sizes.format(bytesSent) + ") to the topic "
                + topic + ".");
        if (framesLeft > 0) {
            out.println("Left for the next send: " + Text.count(framesLeft, "frame") + ".");
        }
        if (filesRefused > 0) {
            out.println("Not sent: " + Text.count(filesRefused, "file") + ", named above and in " + Text.printable(log)
                    + ".");
        }
        String kinds = PassedOver.describe(passedOver);
        if (!kinds.isEmpty()) {
            out.println("Passed over: " + kinds + ".");
        }
    }
}
