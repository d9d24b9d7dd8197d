package dev.weir.vision.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.workflow.Reduction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Packs and unpacks tars of frames. */
final class Tars {
    record Frame(String name, Instant time, ByteBuffer content) {}

    private Tars() {}

    static byte[] pack(List<Frame> frames) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            tar.setAddPaxHeadersForNonAsciiNames(true);
            for (Frame frame : frames) {
                TarArchiveEntry entry = new TarArchiveEntry(frame.name());
                entry.setSize(frame.content().remaining());
                entry.setModTime(FileTime.from(frame.time()));
                tar.putArchiveEntry(entry);
                tar.write(frame.content().array());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    static List<Frame> unpack(byte[] bytes) throws IOException {
        List<Frame> frames = new ArrayList<>();
        try (TarArchiveInputStream tar = new TarArchiveInputStream(new ByteArrayInputStream(bytes), UTF_8.name())) {
            for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
                frames.add(new Frame(
                        entry.getName(), entry.getLastModifiedTime().toInstant(), ByteBuffer.wrap(tar.readAllBytes())));
            }
        }
        return frames;
    }

    static byte[] reduce(FrameReducer reducer, Reduction reduction, byte[] tar) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        reducer.apply(reduction, new ByteArrayInputStream(tar), out);
        return out.toByteArray();
    }

    /** What becomes of one file. */
    static byte[] reduce(FrameReducer reducer, Reduction reduction, String name, byte[] file) throws IOException {
        byte[] tar = pack(List.of(new Frame(name, Instant.EPOCH, ByteBuffer.wrap(file))));
        return unpack(reduce(reducer, reduction, tar)).get(0).content().array();
    }
}
