package dev.weir.workflow;

import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import dev.weir.workflow.WorkflowKey.Shape;

/** Declares the keys for a collection's name, routes and tiering, which {@link CollectionReader} reads. */
public final class CollectionKeys {
    static final KeyList KEYS = new KeyList();

    static final Group COLLECTIONS = KEYS.requiredGroup(
            "collections",
            Shape.LIST_OR_EMPTY,
            "Streams of granules. No two have the same name and version. A centre with none of its own has [].");
    public static final Setting<String> NAME =
            KEYS.required("collections[].name", ValueType.LABEL, "The collection's name in the catalog.");
    public static final Setting<String> VERSION = KEYS.setting(
            "collections[].version", ValueType.LABEL, "1", "The collection's version, kept as it is spelled.");

    static final Group ROUTES = KEYS.group(
            "collections[].routes",
            Shape.LIST,
            "Each granule takes the first route that it matches. By default, footage with people goes first,"
                    + " and satellite granules go to the first tier.");
    static final Setting<String> WHEN = KEYS.optional(
            "collections[].routes[].when",
            ValueType.CONDITION,
            "A CEL expression over the granule's columns. Without it, the route matches every granule.");
    static final Setting<Long> PRIORITY = KEYS.required(
            "collections[].routes[].priority", ValueType.wholeNumber(1, 1_000_000), "A lower number moves first.");
    static final Setting<String> ROUTE_TIER = KEYS.required(
            "collections[].routes[].tier", ValueType.NAME, "The tier that takes the granule's primary blobs.");

    static final Group BLOBS = KEYS.group(
            "collections[].routes[].blobs",
            Shape.NAMED,
            "By its name, such as blur/worst.png, where a derived blob goes. By default, to the first tier at the route's priority.");
    static final Setting<Long> BLOB_PRIORITY = KEYS.optional(
            "collections[].routes[].blobs.NAME.priority",
            ValueType.wholeNumber(1, 1_000_000),
            "By default, the route's.");
    static final Setting<String> BLOB_TIER =
            KEYS.optional("collections[].routes[].blobs.NAME.tier", ValueType.NAME, "By default, the first tier.");
    static final TieringKeys TIERING = TieringKeys.declare(
            KEYS,
            KEYS.group(
                    "collections[].tiering",
                    Shape.NAMED_OR_NONE,
                    "By a tier's name, a policy that takes the place of the tier's own as a whole, or none."));

    private CollectionKeys() {}
}
