package dev.weir.vision.video;

import static org.bytedeco.ffmpeg.global.avcodec.*;
import static org.bytedeco.ffmpeg.global.avutil.*;

import com.google.common.io.Resources;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Picture;
import dev.weir.model.vision.Playback;
import dev.weir.vision.decode.Ffmpeg;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.javacpp.IntPointer;

/** Films and remuxes small videos, and tells what is in one. */
final class TestVideos {
    static final int FPS = 5;
    static final int WIDTH = 96;
    static final int HEIGHT = 64;
    static final long ANY_SIZE = Long.MAX_VALUE;
    private static final int SOUND_RATE = 8000;

    private TestVideos() {}

    /**
     * The left third is white, the middle noise and the right third black, with a key frame every two seconds. It has
     * G.711 sound, as cameras do, where the container takes that.
     */
    static byte[] film(String encoderName, Container container, int seconds, int degreesClockwise) throws Exception {
        Ffmpeg.load();
        AVCodec codec = avcodec_find_encoder_by_name(encoderName);
        boolean fullRange = encoderName.equals("mjpeg");
        AVCodecContext encoder = avcodec_alloc_context3(codec)
                .width(WIDTH)
                .height(HEIGHT)
                .pix_fmt(AV_PIX_FMT_YUV420P)
                .color_range(fullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG)
                .time_base(new AVRational().num(1).den(FPS))
                .gop_size(2 * FPS)
                .qmin(12)
                .qmax(12)
                .flags(container.hasGlobalHeader() ? AV_CODEC_FLAG_GLOBAL_HEADER : 0);
        Ffmpeg.check(avcodec_open2(encoder, codec, (AVDictionary) null));
        List<Track> tracks =
                new ArrayList<>(List.of(new Track(parametersOf(encoder, degreesClockwise), encoder.time_base())));
        if (container != Container.MP4 && container != Container.TS) {
            tracks.add(sound());
        }
        AVPacket packet = av_packet_alloc();
        try (ScratchFile file = new ScratchFile();
                Muxer muxer = Muxer.open(List.of(container), tracks, Map.of(), 0, file)) {
            for (int i = 0; i < seconds * FPS; i++) {
                AVFrame frame = draw(i, fullRange);
                Ffmpeg.check(avcodec_send_frame(encoder, frame));
                av_frame_free(frame);
                Ffmpeg.check(avcodec_receive_packet(encoder, packet));
                muxer.write(packet.dts(i).duration(1), Track.VIDEO);
                if (tracks.size() > 1) {
                    int samples = SOUND_RATE / FPS;
                    av_packet_unref(packet);
                    Ffmpeg.check(av_new_packet(packet, samples));
                    packet.data().capacity(samples).fill(i);
                    muxer.write(
                            packet.pts((long) i * samples)
                                    .dts(packet.pts())
                                    .duration(samples)
                                    .flags(AV_PKT_FLAG_KEY),
                            1);
                }
            }
            muxer.finish();
            return file.read().readAllBytes();
        } finally {
            av_packet_free(packet);
            avcodec_free_context(encoder);
        }
    }

    /**
     * Thirty seconds of H.265 with B-frames in open groups of pictures, and AAC. This FFmpeg has no encoder for it, so it
     * was made by {@code ffmpeg -f lavfi -i testsrc2=s=64x64:r=5:d=30 -f lavfi -i sine=r=8000:d=30 -c:v libx265 -crf 45
     * -x265-params keyint=10:min-keyint=10:scenecut=0:b-adapt=0:bframes=3:info=0 -b:a 4k -metadata
     * creation_time=2026-05-01T12:00:00Z}.
     */
    static byte[] h265(Container container) throws Exception {
        byte[] mp4 = Resources.toByteArray(Resources.getResource(TestVideos.class, "open-gop.mp4"));
        if (container == Container.MP4) {
            return mp4;
        }
        try (ScratchFile from = ScratchFile.of(out -> out.write(mp4));
                ScratchFile to = new ScratchFile();
                Demuxer demuxer = new Demuxer(from.channel, ANY_SIZE);
                Muxer muxer = Muxer.open(List.of(container), demuxer.tracks, Map.of(), 0, to)) {
            for (Packet packet; (packet = demuxer.next()) != null; packet.close()) {
                muxer.write(packet);
            }
            muxer.finish();
            return to.read().readAllBytes();
        }
    }

    /** The same pictures in an MKV, with sound that is usual in neither MP4 nor MOV, so that its pieces are MKV too. */
    static byte[] h265WithRareSound() throws Exception {
        byte[] mp4 = h265(Container.MP4);
        Track sound = sound();
        sound.codec().codec_id(AV_CODEC_ID_PCM_S24LE).bits_per_coded_sample(24).block_align(3);
        int samples = SOUND_RATE / FPS;
        AVPacket silence = av_packet_alloc();
        try (ScratchFile from = ScratchFile.of(out -> out.write(mp4));
                ScratchFile to = new ScratchFile();
                Demuxer demuxer = new Demuxer(from.channel, ANY_SIZE);
                Muxer muxer = Muxer.open(
                        List.of(Container.MKV), List.of(demuxer.tracks.get(Track.VIDEO), sound), Map.of(), 0, to)) {
            Ffmpeg.check(av_new_packet(silence, 3 * samples));
            silence.data().capacity(3L * samples).zero();
            long heard = 0;
            for (Packet packet; (packet = demuxer.next()) != null; packet.close()) {
                if (packet.isVideo()) {
                    muxer.write(packet);
                    muxer.write(silence.pts(heard).dts(heard).duration(samples).flags(AV_PKT_FLAG_KEY), 1);
                    heard += samples;
                }
            }
            muxer.finish();
            return to.read().readAllBytes();
        } finally {
            av_packet_free(silence);
        }
    }

    /** Closes the frame. */
    static Picture picture(DecodedFrame frame, int size) throws BadInputException {
        try (frame) {
            return frame.picture(size, false);
        }
    }

    /** For each frame, its time in milliseconds and a checksum of its pixels. */
    static List<String> frames(byte[] clip, long startMillis) throws Exception {
        List<String> frames = new ArrayList<>();
        try (Playback playback = new FfmpegVideos().play(new ByteArrayInputStream(clip), ANY_SIZE)) {
            while (playback.next()) {
                frames.add((startMillis + playback.offsetMillis()) + " "
                        + picture(playback.frame(), 32).bgr().hashCode());
            }
        }
        return frames;
    }

    static long soundMillis(byte[] clip) throws Exception {
        long micros = 0;
        try (ScratchFile file = ScratchFile.of(out -> out.write(clip));
                Demuxer demuxer = new Demuxer(file.channel, ANY_SIZE)) {
            for (Packet packet; (packet = demuxer.next()) != null; packet.close()) {
                micros += packet.isVideo()
                        ? 0
                        : demuxer.tracks
                                .get(packet.track())
                                .micros(packet.data().duration());
            }
        }
        return micros / 1000;
    }

    private static AVCodecParameters parametersOf(AVCodecContext encoder, int degreesClockwise) {
        AVCodecParameters parameters = avcodec_parameters_alloc();
        avcodec_parameters_from_context(parameters, encoder);
        if (degreesClockwise != 0) {
            AVPacketSideData list = new AVPacketSideData(null);
            AVPacketSideData matrix = av_packet_side_data_new(list, new int[1], AV_PKT_DATA_DISPLAYMATRIX, 36, 0);
            av_display_rotation_set(new IntPointer(matrix.data()), degreesClockwise);
            parameters.coded_side_data(list).nb_coded_side_data(1);
        }
        return parameters;
    }

    private static Track sound() {
        AVCodecParameters sound = avcodec_parameters_alloc()
                .codec_type(AVMEDIA_TYPE_AUDIO)
                .codec_id(AV_CODEC_ID_PCM_ALAW)
                .sample_rate(SOUND_RATE)
                .bits_per_coded_sample(8)
                .block_align(1);
        av_channel_layout_default(sound.ch_layout(), 1);
        return new Track(sound, new AVRational().num(1).den(SOUND_RATE));
    }

    private static AVFrame draw(int number, boolean fullRange) {
        AVFrame frame = av_frame_alloc()
                .format(AV_PIX_FMT_YUV420P)
                .width(WIDTH)
                .height(HEIGHT)
                .pts(number);
        Ffmpeg.check(av_frame_get_buffer(frame, 0));
        Random noise = new Random(number);
        byte[] row = new byte[WIDTH];
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                int white = fullRange ? 255 : 235;
                int black = fullRange ? 0 : 16;
                row[x] = (byte) (x < WIDTH / 3 ? white : x < 2 * WIDTH / 3 ? 110 + noise.nextInt(30) : black);
            }
            frame.data(0).position((long) y * frame.linesize(0)).put(row);
        }
        for (int plane = 1; plane <= 2; plane++) {
            frame.data(plane)
                    .capacity((long) frame.linesize(plane) * HEIGHT / 2)
                    .fill(128);
        }
        return frame;
    }
}
