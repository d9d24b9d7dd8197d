package dev.weir.filter;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a filter gives. Begin with {@link #EMPTY}, and add to it.
 *
 * @param columns the values that it gives once for each granule
 * @param rows the columns of its rows
 * @param files the paths of further files that its results depend on, such as a model
 * @param version any text that stands for whatever else they depend on
 */
public record Declaration(
        Map<String, ColumnType> columns,
        Map<String, ColumnType> rows,
        Set<Trait> traits,
        List<String> files,
        String version)
        implements Serializable {
    public static final Declaration EMPTY = new Declaration(Map.of(), Map.of(), Set.of(), List.of(), "");

    public Declaration {
        columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
        rows = Collections.unmodifiableMap(new LinkedHashMap<>(rows));
        traits = Set.copyOf(traits);
        files = List.copyOf(files);
    }

    public Declaration withColumn(String name, ColumnType type) {
        return new Declaration(with(columns, name, type), rows, traits, files, version);
    }

    public Declaration withRowColumn(String name, ColumnType type) {
        return new Declaration(columns, with(rows, name, type), traits, files, version);
    }

    public Declaration withTrait(Trait trait) {
        Set<Trait> more = new HashSet<>(traits);
        more.add(trait);
        return new Declaration(columns, rows, more, files, version);
    }

    public Declaration withFile(String path) {
        return new Declaration(
                columns,
                rows,
                traits,
                Stream.concat(files.stream(), Stream.of(path)).toList(),
                version);
    }

    public Declaration withVersion(String text) {
        return new Declaration(columns, rows, traits, files, text);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    private static Map<String, ColumnType> with(Map<String, ColumnType> types, String name, ColumnType type) {
        Map<String, ColumnType> more = new LinkedHashMap<>(types);
        more.put(name, type);
        return more;
    }
}
