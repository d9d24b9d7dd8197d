package dev.weir.vision.video;

import static org.bytedeco.ffmpeg.global.avcodec.*;
import static org.bytedeco.ffmpeg.global.avformat.*;
import static org.bytedeco.ffmpeg.global.avutil.*;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.vision.decode.Ffmpeg;
import dev.weir.vision.decode.HeldFrame;
import dev.weir.vision.decode.Scaler;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import org.apache.commons.io.function.IOConsumer;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;

/** Decodes a video's frames one at a time, for playback, checks and transforms. It skips any that fail. */
final class FrameReader implements AutoCloseable {
    private static final int MOST_STRETCH = 4;

    final Demuxer demuxer;

    /** The current frame, as stored. */
    final AVFrame frame;

    private final AVCodecContext decoder;
    private final Track track;
    private IOConsumer<Packet> listener = packet -> {};
    private long ticks = Long.MIN_VALUE;
    private boolean drained;
    private int mostFed = Integer.MAX_VALUE;
    private int fed;
    private int decoded;
    private int interlaced;
    private boolean faulty;

    FrameReader(FileChannel file, long maxPixels) throws IOException, BadInputException {
        demuxer = new Demuxer(file, maxPixels);
        track = demuxer.tracks.get(Track.VIDEO);
        frame = Ffmpeg.allocated(av_frame_alloc());
        AVCodec codec = avcodec_find_decoder(track.codec().codec_id());
        decoder = Ffmpeg.allocated(avcodec_alloc_context3(codec));
        Ffmpeg.check(avcodec_parameters_to_context(decoder, track.codec()));
        // The limit is on the padded picture, so it gets some slack; VideoFile has held the exact one.
        decoder.thread_count(1).pkt_timebase(track.tick()).max_pixels(2 * Math.min(maxPixels, Ffmpeg.MOST_PIXELS));
        if (avcodec_open2(decoder, codec, (AVDictionary) null) < 0) {
            close();
            throw VideoFile.corrupt("the settings of its codec cannot be read");
        }
    }

    /** Has each packet shown to {@code toPackets} as it is read. */
    void listen(IOConsumer<Packet> toPackets) {
        listener = toPackets;
    }

    /** Ends after this many frames that are shown, and leaves the other packets in the demuxer. */
    void stopAfter(int frames) {
        mostFed = frames;
    }

    /** After the last frame: whether each that is to be shown has come out of the decoder, without a fault. */
    boolean hasDecodedAll() {
        // Interlaced video can have a packet for each of a frame's two fields.
        return !faulty && decoded + interlaced >= fed;
    }

    void skipPackets(int count) throws IOException {
        Packet packet;
        for (int skipped = 0; skipped < count && (packet = demuxer.next()) != null; skipped++) {
            packet.close();
        }
    }

    boolean next() throws IOException {
        while (avcodec_receive_frame(decoder, frame) < 0) {
            if (drained) {
                return false;
            }
            feed();
        }
        decoded++;
        interlaced += (frame.flags() & AVFrame.AV_FRAME_FLAG_INTERLACED) == 0 ? 0 : 1;
        faulty |= frame.decode_error_flags() != 0 || (frame.flags() & AVFrame.AV_FRAME_FLAG_CORRUPT) != 0;
        long stated = frame.best_effort_timestamp();
        ticks = Math.max(0, Math.max(stated, ticks + 1));
        return true;
    }

    /** The time of the current frame in its track's ticks; each is later than the one before. */
    long ticks() {
        return ticks;
    }

    long offsetMillis() {
        return Packet.toMillis(track.micros(ticks));
    }

    /** Where pixels are not square, the picture is stretched as a player would show it. */
    DecodedFrame hold(Scaler scaler) {
        double aspect;
        try (AVRational ratio = av_guess_sample_aspect_ratio(demuxer.file.context, demuxer.file.video(), frame)) {
            aspect = ratio.num() > 0 && ratio.den() > 0 ? (double) ratio.num() / ratio.den() : 1;
        }
        int width = (int) Math.round(frame.width() * Math.min(MOST_STRETCH, Math.max(1, aspect)));
        int height = (int) Math.round(frame.height() * Math.min(MOST_STRETCH, Math.max(1, 1 / aspect)));
        return new HeldFrame(frame, scaler, width, height, demuxer.file.orientation(), size -> true);
    }

    @Override
    public void close() {
        avcodec_free_context(decoder);
        av_frame_free(frame);
        demuxer.close();
    }

    private void feed() throws IOException {
        // Native code does not notice that its task is being cancelled.
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
        try (Packet packet = fed < mostFed ? demuxer.next() : null) {
            drained = packet == null;
            if (packet == null) {
                avcodec_send_packet(decoder, null);
                return;
            }
            listener.accept(packet);
            if (packet.isVideo()) {
                faulty |= avcodec_send_packet(decoder, packet.data()) < 0;
                fed += packet.isShown() ? 1 : 0;
            }
        }
    }
}
