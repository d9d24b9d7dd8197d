package dev.weir.app.send;

import dev.weir.app.output.Text;
import dev.weir.model.feed.Reading;
import dev.weir.model.units.Sizes;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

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

    static Map<String, Long> kinds(Map<Reading, Long> counts) {
        Map<String, Long> kinds = new LinkedHashMap<>();
        kinds.put("hidden", counts.getOrDefault(Reading.FILES_HIDDEN, 0L));
        kinds.put("temporary", counts.getOrDefault(Reading.FILES_TEMPORARY, 0L));
        kinds.put("not_images", counts.getOrDefault(Reading.FILES_NOT_IMAGES, 0L));
        kinds.put("symbolic_links", counts.getOrDefault(Reading.FILES_LINKED, 0L));
        kinds.put("unreadable_folders", counts.getOrDefault(Reading.FOLDERS_UNREADABLE, 0L));
        return kinds;
    }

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
        String kinds = passedOver.entrySet().stream()
                .filter(kind -> kind.getValue() > 0)
                .map(kind -> kind.getKey().replace('_', ' ') + ": " + kind.getValue())
                .collect(Collectors.joining(", "));
        if (!kinds.isEmpty()) {
            out.println("Passed over: " + kinds + ".");
        }
    }
}
