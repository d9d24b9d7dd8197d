package dev.weir.model.granule;

/** A row of the granules table. */
public record RoutedGranule(Granule granule, Routing routing) {}
