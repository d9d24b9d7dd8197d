package dev.weir.filters.content;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** The frames of one granule. It owns those that it has decoded. */
interface FrameSource extends Closeable {
    /** Empty after the last. */
    Optional<Moment> at(int index) throws IOException, BadInputException;

    /** The frame lasts until the next call. */
    DecodedFrame decode(Moment moment, int size) throws IOException, BadInputException;
}
