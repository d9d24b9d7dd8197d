package dev.weir.model.lifecycle;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.LedgerEvent;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that the catalog says of one granule. Every field only ever grows and is kept sorted, so the fold gives the
 * same state whatever the order of the events and however often one repeats. The SQL views give the same answers.
 *
 * @param facts null until the granule's own row has been read
 * @param made every copy ever stored
 * @param gone the ids of the copies that no longer exist
 * @param freed the blobs that have left the spool
 */
public record GranuleState(@Nullable GranuleFacts facts, List<Copy> made, List<String> gone, List<String> freed) {
    public static GranuleState empty() {
        return new GranuleState(null, List.of(), List.of(), List.of());
    }

    public GranuleState with(GranuleFacts row) {
        return new GranuleState(row, made, gone, freed);
    }

    public GranuleState with(LedgerEvent event) {
        Copy copy = event.copy();
        if (copy == null) {
            return this;
        }
        return switch (event.type()) {
            case STORED -> new GranuleState(facts, union(made, copy, Copy::id), gone, freed);
            case COPY_LOST -> new GranuleState(facts, made, union(gone, copy.id(), id -> id), freed);
            case SPOOL_FREED -> new GranuleState(facts, made, gone, union(freed, copy.blob(), name -> name));
            default -> this;
        };
    }

    /** The copies of a blob that exist now. */
    public List<Copy> copiesOf(Blob blob) {
        return made.stream()
                .filter(copy -> copy.blob().equals(blob.name()) && !gone.contains(copy.id()))
                .toList();
    }

    /** Whether every primary blob is in a tier. */
    public boolean stored() {
        return facts != null
                && facts.blobs().stream()
                        .filter(blob -> blob.kind() == BlobKind.PRIMARY)
                        .noneMatch(blob -> copiesOf(blob).isEmpty());
    }

    private static <T> List<T> union(List<T> items, T item, Function<T, String> id) {
        TreeSet<T> all = new TreeSet<>(Comparator.comparing(id));
        all.addAll(items);
        all.add(item);
        return List.copyOf(all);
    }
}
