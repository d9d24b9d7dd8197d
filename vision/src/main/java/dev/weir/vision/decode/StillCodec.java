package dev.weir.vision.decode;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PNG;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_CRCCHECK;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_EXPLODE;
import static org.bytedeco.ffmpeg.global.avcodec.av_new_packet;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_PATCHWELCOME;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.vision.decode.ImageFile.Format;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Decodes one still at a time to FFmpeg's raw pixels, for {@link FfmpegDecoder} and {@link Downscaler}. */
final class StillCodec implements AutoCloseable {
    private static final int MAX_HALVINGS = 3;

    private final AVPacket packet = Ffmpeg.allocated(av_packet_alloc());
    private final AVFrame frame = Ffmpeg.allocated(av_frame_alloc());

    /** A large JPEG is reduced as it is decoded, but never below {@code size}. The frame lasts until the next call. */
    AVFrame decode(ImageFile image, int size) throws BadInputException {
        int length = image.pixelData().stream().mapToInt(ByteBuffer::remaining).sum();
        Ffmpeg.check(av_new_packet(packet, length));
        try {
            ByteBuffer data = packet.data().capacity(length).asByteBuffer();
            image.pixelData().forEach(part -> data.put(part.duplicate()));
            int halvings = halvings(image).applyAsInt(size);
            int status = run(image.format(), halvings);
            if (status == AVERROR_PATCHWELCOME && halvings > 0) {
                // Rare kinds of chroma subsampling decode at full size only.
                status = run(image.format(), 0);
            }
            Ffmpeg.checkMemory(status);
            if (status == AVERROR_PATCHWELCOME) {
                throw new BadInputException(
                        RejectCode.CORRUPT_IMAGE,
                        "The " + image.format() + " is corrupt, or has a pixel layout that FFmpeg cannot decode.");
            }
            if (status < 0) {
                throw image.format().corrupt("its image data cannot be decoded");
            }
            return frame;
        } finally {
            av_packet_unref(packet);
        }
    }

    /** How often the image is halved as it is decoded for each size. The function does not keep the file in memory. */
    static IntUnaryOperator halvings(ImageFile image) {
        int longer = image.format() == Format.JPEG ? Math.max(image.width(), image.height()) : 0;
        return size -> {
            int halvings = 0;
            while (size != DecodedFrame.FULL_SIZE && halvings < MAX_HALVINGS && longer >> (halvings + 1) >= size) {
                halvings++;
            }
            return halvings;
        };
    }

    /** Each file gets a new context. A used one would lend its Huffman tables to a camera frame that has none. */
    private int run(Format format, int halvings) {
        av_frame_unref(frame);
        AVCodec codec = avcodec_find_decoder(format == Format.JPEG ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_PNG);
        AVCodecContext context = Ffmpeg.allocated(avcodec_alloc_context3(codec));
        try {
            context.thread_count(1)
                    .lowres(halvings)
                    .err_recognition(AV_EF_EXPLODE | AV_EF_CRCCHECK)
                    .discard_damaged_percentage(0);
            Ffmpeg.check(avcodec_open2(context, codec, (AVDictionary) null));
            int status = avcodec_send_packet(context, packet);
            return status < 0 ? status : avcodec_receive_frame(context, frame);
        } finally {
            avcodec_free_context(context);
        }
    }

    @Override
    public void close() {
        av_frame_free(frame);
        av_packet_free(packet);
    }
}
