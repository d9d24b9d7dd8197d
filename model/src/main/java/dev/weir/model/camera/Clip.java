package dev.weir.model.camera;

import java.util.List;

/**
 * What sets a video in the inbox apart from a still. A clip is a chunk of its own.
 *
 * @param frames as its container counts them; the catalog has those that decode
 * @param piece its place among the pieces of its file, from 1, or {@link #WHOLE}
 * @param chunkMillis the length that its file was cut by
 * @param pieceIds of a whole file that failed the check of its cuts: the ids of pieces that the first release, which had
 *     no check, made of it. If the catalog has all of those, it has this file.
 */
public record Clip(int frames, long durationMillis, int piece, long chunkMillis, List<String> pieceIds) {
    /** The clip is its file, byte for byte. */
    public static final int WHOLE = 0;

    private static final int DECODED_PER_LOOK = 4;

    public Clip {
        // An inbox entry or a recipe of format 1 has none.
        pieceIds = pieceIds == null ? List.of() : List.copyOf(pieceIds);
    }

    public Clip(int frames, long durationMillis, int piece, long chunkMillis) {
        this(frames, durationMillis, piece, chunkMillis, List.of());
    }

    public Clip inPlaceOf(List<String> pieces) {
        return new Clip(frames, durationMillis, piece, chunkMillis, pieces);
    }

    /** As how many stills it keeps a detector busy. All its frames are decoded, and some are looked at. */
    public int work(double detectFps) {
        int looks = (int) Math.min(frames, Math.ceil(durationMillis * detectFps / 1000));
        return Math.max(1, Math.max(looks, frames / DECODED_PER_LOOK));
    }
}
