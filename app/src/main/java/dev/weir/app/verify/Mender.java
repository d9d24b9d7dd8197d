package dev.weir.app.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import dev.weir.model.store.Failures;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes one object again from whichever of its kin is good. It records nothing. */
final class Mender {
    /** What was read is not what the catalog says. */
    private static final class Damaged extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** The last word before a written object takes its place. */
    @FunctionalInterface
    interface Consent {
        void require() throws IOException;
    }

    private final Places places;
    private final Set<Place> distrusted;
    private final Map<Double, Pace> paces = new HashMap<>();
    /** Stores that have stopped answering, which would otherwise cost each object a time-out. */
    private final Map<Place, IOException> down = new HashMap<>();

    /** That an object is not in a {@code distrusted} place proves nothing, since that may be the wrong disk. */
    Mender(Places places, Set<Place> distrusted) {
        this.places = places;
        this.distrusted = distrusted;
    }

    Finding mend(Finding finding, Place place, Expected target, Set<Expected> kin, Consent consent) {
        List<Expected> sources = kin.stream()
                .filter(other -> other.sha256().equals(target.sha256()))
                // The object itself comes last: on S3 it may be whole, and only have lost its checksum.
                .sorted(Comparator.<Expected, Boolean>comparing(target::equals)
                        .thenComparingDouble(other -> -rateOf(other)))
                .toList();
        List<String> obstacles = new ArrayList<>();
        for (Expected source : sources) {
            Place from = places.keeping(source).orElse(null);
            String where = requireNonNullElse(source.tier(), Place.SPOOL);
            if (from == null) {
                if (!source.lost()) {
                    obstacles.add("its copy in " + where + " is in no store of this workflow");
                }
                continue;
            }
            try {
                if (copy(from, source, place, target, consent)) {
                    return finding.ended(Finding.Outcome.REPAIRED, "from " + where);
                }
                if (distrusted.contains(from)) {
                    obstacles.add("its copy in " + where + " is in doubt, like much of that store");
                }
            } catch (IOException | RuntimeException failure) {
                obstacles.add("copying from " + where + " failed: " + describe(failure));
            }
        }
        if (!obstacles.isEmpty()) {
            return finding.ended(Finding.Outcome.NOT_REPAIRED, String.join("; ", obstacles));
        }
        return kin.stream().anyMatch(other -> !other.sha256().equals(target.sha256()) && mayRemain(other))
                ? finding.ended(Finding.Outcome.COPY_LOST, "no good copy of this version; another version remains")
                : finding.ended(
                        Finding.Outcome.BLOB_LOST,
                        "no good copy of " + requireNonNull(finding.object()).blob() + " remains");
    }

    /** False if the source is missing or damaged, which leaves the target as it was. */
    private boolean copy(Place from, Expected source, Place to, Expected target, Consent consent) throws IOException {
        if (sizeOf(from, source) != source.sizeBytes()
                || (source.equals(target) && !intact(from, source, OutputStream.nullOutputStream()))) {
            return false;
        }
        if (to.store().roomBytes() < target.sizeBytes()) {
            throw new IOException(to.name() + " has no room for " + Sizes.format(target.sizeBytes()));
        }
        to.guard().requireSoleHolder(target.key());
        Pace pace = paces.computeIfAbsent(Math.min(from.bytesPerSecond(), to.bytesPerSecond()), Pace::new);
        try {
            to.store()
                    .repairCopy(
                            target.key(),
                            target.content(),
                            out -> {
                                if (!intact(from, source, out)) {
                                    throw new Damaged();
                                }
                                consent.require();
                            },
                            pace);
        } catch (IOException | RuntimeException failure) {
            // A store's client may wrap what its content throws.
            if (Throwables.getCausalChain(failure).stream().anyMatch(Damaged.class::isInstance)) {
                return false;
            }
            throw failure;
        }
        if (!to.store().holds(target.key(), target.content(), pace)) {
            throw new IOException("what was written does not match its checksum");
        }
        return true;
    }

    /** Negative if it is not there. */
    private long sizeOf(Place place, Expected object) throws IOException {
        IOException known = down.get(place);
        if (known != null) {
            throw known;
        }
        try {
            return place.store().size(object.key()).orElse(-1);
        } catch (IOException failure) {
            down.put(place, failure);
            place.requireReachable();
            down.remove(place);
            throw failure;
        }
    }

    private static boolean intact(Place place, Expected object, OutputStream out) throws IOException {
        try (HashingInputStream in =
                new HashingInputStream(Hashing.sha256(), place.store().open(object.key()))) {
            in.transferTo(out);
            return in.hash().toString().equals(object.sha256());
        }
    }

    private boolean mayRemain(Expected object) {
        Place place = places.keeping(object).orElse(null);
        try {
            return place == null
                    ? !object.lost()
                    : sizeOf(place, object) == object.sizeBytes()
                            && place.store().holds(object.key(), object.content(), Pace.UNLIMITED);
        } catch (IOException cannotTell) {
            return !object.lost();
        }
    }

    private double rateOf(Expected object) {
        return places.keeping(object).map(Place::bytesPerSecond).orElse(0.0);
    }

    private static String describe(Exception failure) {
        String cause = Failures.describe(failure);
        return Throwables.getCausalChain(failure).stream()
                        .anyMatch(each -> String.valueOf(each.getMessage()).contains("InvalidObjectState"))
                ? "that copy is archived; restore it, and repair again"
                : cause;
    }
}
