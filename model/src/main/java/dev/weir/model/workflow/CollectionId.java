package dev.weir.model.workflow;

import java.io.Serializable;

/** A collection's name and version. */
public record CollectionId(String name, String version) implements Serializable {
    /** One string that no other id shares or begins with, whatever characters the names hold. */
    public String flat() {
        return name.length() + ":" + name + version.length() + ":" + version;
    }

    @Override
    public String toString() {
        return name + "/" + version;
    }
}
