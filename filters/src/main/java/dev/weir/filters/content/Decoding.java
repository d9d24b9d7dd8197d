package dev.weir.filters.content;

import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.Videos;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;

/**
 * How one thread decodes footage.
 *
 * @param shared whether several filters may ask for the same frames, so that it pays to keep them
 */
public record Decoding(Decoder decoder, Videos videos, long maxPixels, double detectFps, boolean shared) {
    /** The built-in filters alone need only one frame twice, for the thumbnail. */
    public static Decoding of(Decoder decoder, Videos videos, CollectionSpec collection) {
        FilterGraph filters = collection.allFilters();
        return new Decoding(
                decoder,
                videos,
                collection.camera().maxPixels(),
                collection.camera().detectFps(),
                filters.hasPrograms() && filters.filters().size() > 1);
    }
}
