package dev.weir.app.verify;

import dev.weir.app.output.Text;
import dev.weir.model.store.Failures;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.OptionalLong;

/** Holds one object against what the catalog says of it. */
final class Probe {
    private Probe() {}

    /** Empty if they agree. Throws only if the store as a whole cannot be read. */
    static Optional<Finding> of(Place place, Expected object) throws IOException {
        try {
            return compare(place, object);
        } catch (IOException failure) {
            place.requireReachable();
            return failure instanceof NoSuchFileException
                    ? absent(place, object)
                    : Optional.of(Finding.of(
                            object.lost() ? Finding.Kind.LEFTOVER : Finding.Kind.UNREADABLE,
                            place,
                            object,
                            Failures.describe(failure)));
        }
    }

    private static Optional<Finding> compare(Place place, Expected object) throws IOException {
        OptionalLong size = place.store().size(object.key());
        if (size.isEmpty()) {
            return absent(place, object);
        }
        boolean sized = size.getAsLong() == object.sizeBytes();
        boolean whole = sized && place.store().holds(object.key(), object.content(), Pace.UNLIMITED);
        if (object.lost()) {
            return Optional.of(lost(place, object, whole));
        }
        String fault = sized
                ? "its checksum differs"
                : "it has " + Text.count(size.getAsLong(), "byte") + " in place of "
                        + Text.count(object.sizeBytes(), "byte");
        return whole ? Optional.empty() : Optional.of(Finding.of(Finding.Kind.CORRUPT, place, object, fault));
    }

    private static Optional<Finding> absent(Place place, Expected object) {
        return object.lost() || object.mayBeGone()
                ? Optional.empty()
                : Optional.of(Finding.of(Finding.Kind.MISSING, place, object, ""));
    }

    private static Finding lost(Place place, Expected object, boolean whole) {
        if (!whole || object.condemned()) {
            String state = whole ? "its deletion is ordered" : "damaged";
            return Finding.of(
                    Finding.Kind.LEFTOVER,
                    place,
                    object,
                    "recorded as lost, and " + state
                            + "; unless it is all that is left of its blob, you may delete it");
        }
        return place.isSpool()
                ? Finding.of(
                        Finding.Kind.LEFTOVER,
                        place,
                        object,
                        "recorded as lost, but whole; the spool cannot take it back, so keep it elsewhere")
                : Finding.of(Finding.Kind.FOUND, place, object, "recorded as lost, but whole");
    }
}
