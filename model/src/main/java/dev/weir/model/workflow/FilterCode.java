package dev.weir.model.workflow;

import java.io.Serializable;

/** What does a filter's work: one of Weir's own filters, or a user's program. */
public sealed interface FilterCode extends Serializable permits BuiltInFilter, FilterProgram {}
