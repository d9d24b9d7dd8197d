package dev.weir.vision.video;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Playback;
import dev.weir.vision.decode.Scaler;
import java.io.IOException;

/** Gives the frames of a clip to filters. It owns the file and its reader. */
final class ClipPlayback implements Playback {
    private final ScratchFile file;
    private final long maxPixels;
    private final Scaler scaler;
    private FrameReader frames;

    ClipPlayback(ScratchFile file, long maxPixels) throws IOException, BadInputException {
        this.file = file;
        this.maxPixels = maxPixels;
        frames = new FrameReader(file.channel, maxPixels);
        scaler = Scaler.forVideo();
    }

    @Override
    public boolean next() throws IOException {
        return frames.next();
    }

    @Override
    public long offsetMillis() {
        return frames.offsetMillis();
    }

    @Override
    public DecodedFrame frame() {
        return frames.hold(scaler);
    }

    @Override
    public void seek(long offsetMillis) throws IOException, BadInputException {
        FrameReader anew = new FrameReader(file.channel, maxPixels);
        frames.close();
        frames = anew;
        frames.skipPackets(packetsBefore(offsetMillis));
    }

    @Override
    public boolean wasUndamaged() throws IOException {
        return frames.hasDecodedAll() && !frames.demuxer.counts.isDamaged(frames.demuxer.structure());
    }

    @Override
    public void close() throws IOException {
        try (file) {
            scaler.close();
            frames.close();
        }
    }

    /** Up to the key frame that decoding can start from. They are counted, since not every container can seek. */
    private int packetsBefore(long offsetMillis) throws IOException, BadInputException {
        int before = 0;
        try (Demuxer demuxer = new Demuxer(file.channel, maxPixels)) {
            Packet packet;
            for (int seen = 0; (packet = demuxer.next()) != null; seen++) {
                if (packet.isKeyFrame() && packet.millis() <= offsetMillis) {
                    before = seen;
                }
                packet.close();
            }
        }
        return before;
    }
}
