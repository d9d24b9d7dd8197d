package dev.weir.model.lifecycle;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;

/** Sets as sorted lists, which Flink can store and which are equal whatever order their items came in. */
final class Sorted {
    private Sorted() {}

    static List<String> with(List<String> items, String item) {
        return with(items, item, Function.identity());
    }

    /** Of two items with one id, the earlier stays. */
    static <T> List<T> with(List<T> items, T item, Function<T, String> id) {
        TreeSet<T> all = new TreeSet<>(Comparator.comparing(id));
        all.addAll(items);
        all.add(item);
        return List.copyOf(all);
    }
}
