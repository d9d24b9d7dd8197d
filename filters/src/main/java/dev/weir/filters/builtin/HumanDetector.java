package dev.weir.filters.builtin;

import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.FrameObject;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.FilterNames;

/** The filter {@code human_detector}, which gives the share of frames in which an earlier filter has found a person. */
public final class HumanDetector implements Filter {
    @Override
    public Declaration declaration() {
        return BuiltInFilter.HUMAN_DETECTOR.declaration();
    }

    @Override
    public void apply(FilterInput granule, FilterOutput out) {
        int frames = 0;
        int withPeople = 0;
        for (FilterFrame frame : granule.frames()) {
            frames++;
            withPeople += frame.detections().stream().anyMatch(HumanDetector::isPerson) ? 1 : 0;
        }
        out.column(FilterNames.HUMAN_PERCENT, 100.0 * withPeople / Math.max(1, frames));
    }

    static boolean isPerson(FrameObject object) {
        return object.label().equals(DetectedObject.PERSON);
    }
}
