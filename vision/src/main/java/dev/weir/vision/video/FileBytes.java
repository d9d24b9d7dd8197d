package dev.weir.vision.video;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads a file at any position through a small buffer. Zeros stand for what lies past its end. */
final class FileBytes {
    private static final int BUFFER_BYTES = 16 << 10;

    final long size;
    private final FileChannel file;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
    private long bufferStart;

    FileBytes(FileChannel file) throws IOException {
        this.file = file;
        size = file.size();
    }

    int at(long position) throws IOException {
        if (position < 0 || position >= size) {
            return 0;
        }
        if (position < bufferStart || position >= bufferStart + buffer.limit()) {
            bufferStart = position;
            buffer.clear();
            while (buffer.hasRemaining() && file.read(buffer, position + buffer.position()) > 0) {}
            buffer.flip();
        }
        return buffer.limit() == 0 ? 0 : buffer.get((int) (position - bufferStart)) & 0xFF;
    }

    /** An unsigned number of {@code length} bytes, the most significant first. */
    long number(long position, int length) throws IOException {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << Byte.SIZE | at(position + i);
        }
        return value;
    }

    /** The four characters that name a box or a chunk; empty if these bytes are no such name. */
    String name(long position) throws IOException {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < 4; i++) {
            int character = at(position + i);
            if (character < ' ' || character > '~') {
                return "";
            }
            name.append((char) character);
        }
        return name.toString();
    }

    boolean isZero(long from, long to) throws IOException {
        for (long position = from; position < to; position++) {
            if (at(position) != 0) {
                return false;
            }
        }
        return true;
    }
}
