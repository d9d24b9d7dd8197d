package dev.weir.model.workflow;

import java.io.Serializable;
import java.net.URI;

/** A place for blobs, and the name of the link that leads to it. */
public record TierSpec(String name, URI uri, String link) implements Serializable {}
