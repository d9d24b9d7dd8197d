package dev.weir.filters.content;

import dev.weir.model.reject.RejectCode;

/** A still or a clip that is no usable footage, by its name in its chunk. */
public record BadFrame(String name, RejectCode code, String message) {}
