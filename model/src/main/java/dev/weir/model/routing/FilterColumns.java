package dev.weir.model.routing;

import java.util.Map;

/**
 * What a granule's filters have given, as conditions read it.
 *
 * @param values by names such as {@code blur.mean}, with every number as a double and no null
 * @param unknown the names that a condition cannot read because their filter has no result, each with that filter's id
 */
public record FilterColumns(Map<String, Object> values, Map<String, String> unknown) {
    public static final FilterColumns NONE = new FilterColumns(Map.of(), Map.of());
}
