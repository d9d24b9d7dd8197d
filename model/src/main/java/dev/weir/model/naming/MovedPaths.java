package dev.weir.model.naming;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Says where a file may lie now, if the watched folder that held it was moved, renamed or mounted elsewhere. */
public final class MovedPaths {
    /** A line of a file, and a granule after the first of its message. */
    private static final Pattern PART = Pattern.compile("(:\\d+)?(#\\d+)?$");

    private MovedPaths() {}

    /** The path in an input's source, which for a message may name a part of the file. */
    public static String fileOf(String source) {
        return PART.matcher(source).replaceFirst("");
    }

    /** The path itself if it is below {@code root}; else each of its endings below that, the longest first. */
    public static List<String> below(String root, String path) {
        String folder = root.endsWith("/") ? root : root + "/";
        if (path.startsWith(folder)) {
            return List.of(path);
        }
        List<String> places = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            places.add(folder + path.substring(slash + 1));
        }
        return places;
    }

    public static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Stands for the file's name in sets that must hold a million. */
    public static long nameHash(String path) {
        return Hashing.murmur3_128().hashUnencodedChars(fileName(path)).asLong();
    }
}
