package dev.weir.model.granule;

import java.util.List;

/** A granule with its routing and its filters' results, which is one row of the catalog's table of granules. */
public record RoutedGranule(Granule granule, Routing routing, List<FilterResult> results) {
    public RoutedGranule(Granule granule, Routing routing) {
        this(granule, routing, List.of());
    }
}
