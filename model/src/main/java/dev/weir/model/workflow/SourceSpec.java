package dev.weir.model.workflow;

import java.io.Serializable;

/** Where a collection's input comes from. */
public sealed interface SourceSpec extends Serializable permits FolderSpec, KafkaSpec, CmrSpec {}
