package dev.weir.model.granule;

/** A row of {@code granules}. */
public record RoutedGranule(Granule granule, Routing routing) {}
