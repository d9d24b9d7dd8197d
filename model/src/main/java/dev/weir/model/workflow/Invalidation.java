package dev.weir.model.workflow;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A rule by which granules roll off. */
public sealed interface Invalidation extends Serializable {
    /** Cumulus's name for it. */
    String type();

    /** By the production time, which for a camera chunk is its end. */
    record ScienceDate(Duration maximumAge) implements Invalidation {
        @Override
        public String type() {
            return "science_date";
        }
    }

    /** By the time when the granule's first revision was received. */
    record IngestDate(Duration maximumAge) implements Invalidation {
        @Override
        public String type() {
            return "ingest_date";
        }
    }

    /**
     * Once another collection holds a granule with the same begin and end.
     *
     * @param matchOn a regular expression, whose groups (else its whole match) must be the same in both ids
     */
    record CrossCollection(
            CollectionId invalidating, @Nullable String matchOn) implements Invalidation {
        @Override
        public String type() {
            return "cross_collection";
        }
    }
}
