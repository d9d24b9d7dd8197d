package dev.weir.filters.builtin;

import com.google.common.collect.Lists;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.PixelRequest;
import dev.weir.filter.Pixels;
import dev.weir.model.granule.Blob;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.vision.encode.ImageEncoder;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The filter {@code thumbnail}, which pictures the frame with the clearest person, else with the clearest object, else the middle one. */
public final class ThumbnailMaker implements Filter {
    private static final int SIZE = 320;

    private static final Comparator<FrameObject> CLEAREST_LAST =
            Comparator.comparing(HumanDetector::isPerson).thenComparingDouble(FrameObject::confidence);

    @Override
    public Declaration declaration() {
        return BuiltInFilter.THUMBNAIL.declaration();
    }

    @Override
    public void apply(FilterInput granule, FilterOutput out) throws IOException {
        List<FilterFrame> frames = Lists.newArrayList(granule.frames());
        if (frames.isEmpty()) {
            return;
        }
        FilterFrame cover = frames.stream()
                .filter(frame -> !frame.detections().isEmpty())
                .max(Comparator.comparing(frame -> Collections.max(frame.detections(), CLEAREST_LAST), CLEAREST_LAST))
                .orElse(frames.get(frames.size() / 2));
        Pixels pixels = cover.pixels(PixelRequest.scaled(SIZE).inBgr());
        BufferedImage image = new BufferedImage(pixels.width(), pixels.height(), BufferedImage.TYPE_3BYTE_BGR);
        pixels.bytes().get(((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        out.blob(Blob.THUMBNAIL, ImageEncoder.jpeg(image));
    }
}
