package dev.weir.model.granule;

/** Something unusual about a granule's footage. The column {@code granules.flags} holds these names in lower case. */
public enum GranuleFlag {
    /** A finished video that cannot be decoded. It is stored byte for byte. */
    UNDECODABLE
}
