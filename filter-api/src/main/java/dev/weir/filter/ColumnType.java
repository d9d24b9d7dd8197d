package dev.weir.filter;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The type of a column. Any value may also be null. */
public enum ColumnType {
    /** A {@code long}. */
    INT,
    /** A {@code double}. */
    FLOAT,
    TEXT,
    BOOL,
    /** An {@link java.time.Instant}. */
    TIME,
    INT_LIST,
    FLOAT_LIST,
    TEXT_LIST,
    BOOL_LIST,
    TIME_LIST;

    private static final String LIST = "_LIST";

    /** The type that {@link #toString} spells in this way. */
    public static Optional<ColumnType> named(String name) {
        return Stream.of(values()).filter(type -> type.toString().equals(name)).findFirst();
    }

    public boolean isList() {
        return name().endsWith(LIST);
    }

    /** The type of a list's items, or this type if it is no list. */
    public ColumnType item() {
        return valueOf(name().replace(LIST, ""));
    }

    /** As the protocol and the catalog spell it, such as {@code list[float]}. */
    @Override
    public String toString() {
        return isList() ? "list[" + item() + "]" : name().toLowerCase(Locale.ROOT);
    }
}
