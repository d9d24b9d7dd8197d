package dev.weir.filters.content;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** The frames of a chunk of stills. */
final class StillFrames implements FrameSource {
    private final List<SourceFile> stills;
    private final Decoding decoding;
    private final FrameCache cache;

    /** The caller may take stills out of the list. */
    StillFrames(List<SourceFile> stills, Decoding decoding) {
        this.stills = stills;
        this.decoding = decoding;
        cache = new FrameCache(decoding.shared());
    }

    @Override
    public Optional<Moment> at(int index) {
        return index < stills.size() ? Optional.of(new Moment(stills.get(index), 0)) : Optional.empty();
    }

    @Override
    public DecodedFrame decode(Moment moment, int size) throws IOException, BadInputException {
        Optional<DecodedFrame> known = cache.find(moment, size);
        if (known.isPresent()) {
            return known.get();
        }
        try (InputStream in = moment.file().bytes().get()) {
            return cache.add(moment, decoding.decoder().open(in.readAllBytes(), size));
        }
    }

    @Override
    public void close() {
        cache.close();
    }
}
