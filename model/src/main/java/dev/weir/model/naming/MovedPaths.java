package dev.weir.model.naming;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;

/** Says where a file may lie now, if the watched folder that held it was moved, renamed or mounted elsewhere. */
public final class MovedPaths {
    private MovedPaths() {}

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
