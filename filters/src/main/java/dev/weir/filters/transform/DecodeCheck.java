package dev.weir.filters.transform;

import dev.weir.filter.GranuleFile;
import dev.weir.filters.content.BadFrame;
import dev.weir.filters.content.ClipSurvey;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.SourceFile;
import dev.weir.filters.worker.FilterFailure;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Checks that a transform's replacements are footage, where its filter has no check of its own. */
final class DecodeCheck {
    /** A still is checked on the heap. */
    private static final long MAX_STILL_BYTES = 256_000_000;

    private DecodeCheck() {}

    static void run(GranuleContent.Kind kind, List<GranuleFile> replacements, Decoding decoding) throws IOException {
        if (kind == GranuleContent.Kind.FILES) {
            throw new FilterFailure(
                    "it declares no check, and Weir cannot tell by itself whether a satellite's file is good");
        }
        List<SourceFile> files = new ArrayList<>();
        for (GranuleFile file : replacements) {
            if (kind == GranuleContent.Kind.STILLS && Files.size(file.path()) > MAX_STILL_BYTES) {
                throw new FilterFailure("its " + file.name() + " has more than " + Sizes.format(MAX_STILL_BYTES));
            }
            files.add(new SourceFile(file.name(), Instant.EPOCH, () -> Files.newInputStream(file.path())));
        }
        try (GranuleContent content = new GranuleContent(kind, files, decoding)) {
            content.findBadStills();
            if (kind == GranuleContent.Kind.CLIP
                    && content.surveyClip().filter(ClipSurvey::undamaged).isEmpty()) {
                throw new FilterFailure("its " + files.get(0).name() + " does not decode from its start to its end");
            }
            if (!content.badFrames().isEmpty()) {
                BadFrame first = content.badFrames().get(0);
                throw new FilterFailure("its " + first.name() + " does not decode: " + first.message());
            }
        }
    }
}
