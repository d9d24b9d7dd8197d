package dev.weir.app.verify;

import org.jspecify.annotations.Nullable;

/**
 * An object on which a store and the catalog disagree.
 *
 * @param object null for an unknown one
 * @param outcome null unless a repair took it up
 */
record Finding(
        Kind kind,
        String store,
        String uri,
        @Nullable Expected object,
        String detail,
        @Nullable Outcome outcome) {
    enum Kind {
        MISSING,
        CORRUPT,
        UNKNOWN,
        /** Its store answers, but reading it fails. */
        UNREADABLE,
        /** Recorded as lost, and whole. */
        FOUND,
        /** Recorded as lost, and of no more use to Weir. */
        LEFTOVER
    }

    enum Outcome {
        REPAIRED,
        /** Recorded as lost, while another version of the blob remains. */
        COPY_LOST,
        /** Recorded as lost, and nothing remains of the blob. */
        BLOB_LOST,
        NOT_REPAIRED
    }

    static Finding of(Kind kind, Place place, Expected object, String detail) {
        return new Finding(kind, place.name(), place.store().uriOf(object.key()), object, detail, null);
    }

    Finding ended(Outcome result, String how) {
        return new Finding(kind, store, uri, object, how, result);
    }

    boolean mendable() {
        return kind == Kind.MISSING || kind == Kind.CORRUPT || kind == Kind.FOUND;
    }

    boolean settled() {
        return kind == Kind.LEFTOVER || outcome == Outcome.REPAIRED;
    }
}
