package dev.weir.connectors.notice;

import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.BadInputException;

/** Reads a granule's times from its {@code .cmr.json} (UMM-G) or {@code .cmr.xml} (ECHO 10) file. */
public final class MetadataTimes {
    public static final int MAX_BYTES = 4 << 20;

    private MetadataTimes() {}

    public static SceneTimes read(String fileName, byte[] content) throws BadInputException {
        throw new UnsupportedOperationException();
    }
}
