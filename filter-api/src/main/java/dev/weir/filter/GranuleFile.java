package dev.weir.filter;

import java.nio.file.Path;

/** A file of a granule, and where a copy of it lies on this machine. */
public record GranuleFile(String name, Path path) {}
