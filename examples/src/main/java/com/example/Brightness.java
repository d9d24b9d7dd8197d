package com.example;

import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.PixelRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;

/** A filter that gives the mean brightness of each frame and of the whole chunk, from 0 to 255. */
public final class Brightness implements Filter {
    private final int size;

    public Brightness(Map<String, String> options) {
        size = Integer.parseInt(options.getOrDefault("size", "64"));
    }

    @Override
    public Declaration declaration() {
        return Declaration.EMPTY
                .withColumn("mean", ColumnType.FLOAT)
                .withRowColumn("time", ColumnType.TIME)
                .withRowColumn("brightness", ColumnType.FLOAT);
    }

    @Override
    public void apply(FilterInput granule, FilterOutput out) throws IOException {
        DoubleSummaryStatistics all = new DoubleSummaryStatistics();
        for (FilterFrame frame : granule.frames()) {
            ByteBuffer bytes = frame.pixels(PixelRequest.scaled(size)).bytes();
            double brightness = IntStream.range(0, bytes.limit())
                    .map(i -> Byte.toUnsignedInt(bytes.get(i)))
                    .average()
                    .orElse(0);
            out.row(Map.of("time", frame.time(), "brightness", brightness));
            all.accept(brightness);
        }
        out.column("mean", all.getCount() == 0 ? null : all.getAverage());
    }
}
