package dev.weir.model.workflow;

import com.google.common.base.Splitter;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One archival transform of a granule's primary blobs. The ledger stores its text, so that spelling never changes.
 *
 * @param maxWidth in pixels of the upright picture; 0 for any
 * @param quality of JPEG, from 1 to 100; 0 for the transform's own
 * @param keepEvery 1 keeps every frame, 5 the first of each five
 * @param plugin the {@link PluginSpec#id} of a user's class that does the work, or empty. Only the workflow says where
 *     its jar lies.
 * @param filter the {@link FilterProgram#id} of a filter that does the work, or empty
 */
public record Reduction(int maxWidth, int quality, int keepEvery, String plugin, String filter)
        implements Serializable {
    private static final String THEN = "; ";

    /** One that Weir makes itself. */
    public Reduction(int maxWidth, int quality, int keepEvery) {
        this(maxWidth, quality, keepEvery, "");
    }

    /** One that is no filter's. */
    public Reduction(int maxWidth, int quality, int keepEvery, String plugin) {
        this(maxWidth, quality, keepEvery, plugin, "");
    }

    public static Reduction by(FilterProgram filter) {
        return new Reduction(0, 0, 1, "", filter.id());
    }

    public static Reduction by(PluginSpec plugin) {
        return new Reduction(0, 0, 1, plugin.id());
    }

    /** The steps of a rendition, which is the text of each transform that the original went through, in order. */
    public static List<Reduction> stepsOf(String rendition) {
        return Splitter.on(THEN)
                .omitEmptyStrings()
                .splitToStream(rendition)
                .map(Reduction::parse)
                .toList();
    }

    /** The rendition from which the last step of this one was made. */
    public static String sourceOf(String rendition) {
        return rendition.substring(0, Math.max(0, rendition.lastIndexOf(THEN)));
    }

    /** The rendition that this makes of another. The original's is empty. */
    public String after(String rendition) {
        return rendition.isEmpty() ? toString() : rendition + THEN + this;
    }

    /** Such as {@code max_width=640,keep_every=5}. */
    @Override
    public String toString() {
        return Stream.of(
                        maxWidth > 0 ? "max_width=" + maxWidth : "",
                        quality > 0 ? "quality=" + quality : "",
                        keepEvery > 1 ? "keep_every=" + keepEvery : "",
                        plugin.isEmpty() ? "" : "class=" + plugin,
                        filter.isEmpty() ? "" : "filter=" + filter)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(","));
    }

    private static Reduction parse(String text) {
        Map<String, String> parts = Splitter.on(',').withKeyValueSeparator('=').split(text);
        return new Reduction(
                Integer.parseInt(parts.getOrDefault("max_width", "0")),
                Integer.parseInt(parts.getOrDefault("quality", "0")),
                Integer.parseInt(parts.getOrDefault("keep_every", "1")),
                parts.getOrDefault("class", ""),
                parts.getOrDefault("filter", ""));
    }
}
