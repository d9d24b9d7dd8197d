package dev.weir.workflow;

import org.jspecify.annotations.Nullable;

/** A key of the workflow file. In its path, {@code []} stands for each item of a list and NAME for each name. */
public sealed interface WorkflowKey {
    String path();

    default String name() {
        return path().substring(path().lastIndexOf('.') + 1);
    }

    /** The path of the mapping that holds it, which is empty at the top. */
    default String parent() {
        return path().substring(0, Math.max(0, path().lastIndexOf('.')));
    }

    boolean required();

    /**
     * A key with a single value.
     *
     * @param fallback the default as a user would write it, or null where there is none or the loader works it out
     */
    record Setting<T>(
            String path,
            ValueType<T> kind,
            boolean required,
            @Nullable String fallback,
            String description) implements WorkflowKey {}

    /** A key that holds further keys. */
    record Group(String path, Shape shape, boolean required, String description) implements WorkflowKey {
        /** The {@link #parent} of the keys within. */
        String inside() {
            return path + shape.suffix;
        }
    }

    enum Shape {
        /** Known keys. */
        SECTION(""),
        /** A section, or the word none. */
        SECTION_OR_NONE(""),
        /** A list of sections. */
        LIST("[]"),
        /** A list of sections that may be empty. */
        LIST_OR_EMPTY("[]"),
        /** Sections under names of the user's choice. */
        NAMED(".NAME"),
        /** Like NAMED, where the word none may stand for a section. */
        NAMED_OR_NONE(".NAME"),
        /** A list of single values. */
        VALUES("[]"),
        /** Any keys, with single values. */
        PROPERTIES(".*"),
        /** Any keys, with values of any shape. */
        OPTIONS(".*");

        final String suffix;

        Shape(String suffix) {
            this.suffix = suffix;
        }
    }
}
