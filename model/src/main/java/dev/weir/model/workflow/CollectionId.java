package dev.weir.model.workflow;

import java.io.Serializable;

/** A collection's name and version. */
public record CollectionId(String name, String version) implements Serializable {
    @Override
    public String toString() {
        return name + "/" + version;
    }
}
