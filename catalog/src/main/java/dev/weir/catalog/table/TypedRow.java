package dev.weir.catalog.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Lets this package read and write an Iceberg record by column name, in the model's types. Enums are lower case. */
record TypedRow(Record record) {

    static TypedRow create(Schema schema, String site, Instant writtenAt) {
        return new TypedRow(GenericRecord.create(schema)).set("site", site).set("written_at", writtenAt);
    }

    TypedRow set(String column, @Nullable Object value) {
        Object stored = value;
        if (value instanceof Instant time) {
            stored = time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
        } else if (value instanceof Enum<?> constant) {
            stored = nameOf(constant);
        }
        record.setField(column, stored);
        return this;
    }

    TypedRow set(CollectionId collection) {
        return set("collection", collection.name()).set("version", collection.version());
    }

    TypedRow set(GranuleKey key) {
        return set(key.collectionId()).set("granule_id", key.granuleId()).set("revision", key.revision());
    }

    TypedRow setConstants(String column, List<? extends Enum<?>> constants) {
        return set(column, constants.stream().map(TypedRow::nameOf).toList());
    }

    private static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    <T> TypedRow setList(String column, List<T> items, BiConsumer<T, TypedRow> fill) {
        Types.StructType type =
                record.struct().fieldType(column).asListType().elementType().asStructType();
        List<Record> records = new ArrayList<>();
        for (T item : items) {
            TypedRow element = new TypedRow(GenericRecord.create(type));
            fill.accept(item, element);
            records.add(element.record);
        }
        return set(column, records);
    }

    /** Gives the column a struct, and returns that to be filled. */
    TypedRow setStruct(String column) {
        Record struct = GenericRecord.create(record.struct().fieldType(column).asStructType());
        set(column, struct);
        return new TypedRow(struct);
    }

    <T> T get(String column, Class<T> type) {
        return type.cast(requireNonNull(record.getField(column), column));
    }

    String text(String column) {
        return get(column, String.class);
    }

    <T> @Nullable T optional(String column, Class<T> type) {
        return type.cast(record.getField(column));
    }

    @Nullable
    String optionalText(String column) {
        return (String) record.getField(column);
    }

    Instant time(String column) {
        return get(column, OffsetDateTime.class).toInstant();
    }

    @Nullable
    Instant optionalTime(String column) {
        return record.getField(column) == null ? null : time(column);
    }

    <E extends Enum<E>> E constant(String column, Class<E> type) {
        return parse(column, text(column), type);
    }

    /** Empty where the row is older than the column. */
    <E extends Enum<E>> List<E> constants(String column, Class<E> type) {
        List<?> names = optional(column, List.class);
        return names == null
                ? List.of()
                : names.stream().map(name -> parse(column, (String) name, type)).toList();
    }

    private static <E extends Enum<E>> E parse(String column, String value, Class<E> type) {
        try {
            return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException unknown) {
            // To pass over an event could be to miss a hold.
            throw new UnrecoverableException("The catalog holds the " + column + " '" + value
                    + "', which this version of Weir does not know. Run the version that wrote it.");
        }
    }

    /** Empty where the row is older than the column. */
    <T> List<T> list(String column, Function<TypedRow, T> read) {
        List<?> elements = requireNonNullElse(optional(column, List.class), List.of());
        return elements.stream()
                .map(element -> read.apply(new TypedRow((Record) element)))
                .toList();
    }

    CollectionId collection() {
        return new CollectionId(text("collection"), text("version"));
    }

    GranuleKey granuleKey() {
        return new GranuleKey(text("collection"), text("version"), text("granule_id"), get("revision", Integer.class));
    }
}
