package dev.weir.model.vision;

import java.io.Serializable;

/** Makes decoders and detectors on the machine that uses them. */
public interface Vision extends Serializable {
    Decoder decoder();

    Detector detector();

    Transform transform();
}
