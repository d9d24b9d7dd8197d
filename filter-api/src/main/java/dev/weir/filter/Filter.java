package dev.weir.filter;

import java.util.List;

/**
 * One step of a collection's graph. It looks at a granule, and gives columns, rows, blobs or detections.
 *
 * <p>A user's class needs a public constructor that takes the options as a {@code Map<String, String>}, or nothing. One
 * thread uses an instance, for many granules.
 */
public interface Filter extends AutoCloseable {
    /** Says what the filter gives. Weir asks once, before the first granule. */
    Declaration declaration();

    /** Works on one granule. If this throws, all that it gave for that granule is dropped. */
    void apply(FilterInput granule, FilterOutput out) throws Exception;

    /**
     * Throws unless the replacements may take the place of the originals, which are then deleted. The replacements include each file that stays as it is. Weir calls this only if
     * the declaration has {@link Trait#CHECK}.
     */
    default void check(List<GranuleFile> originals, List<GranuleFile> replacements) throws Exception {
        throw new UnsupportedOperationException("the filter declares a check, and does not implement it");
    }

    @Override
    default void close() {}
}
