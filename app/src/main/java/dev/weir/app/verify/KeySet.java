package dev.weir.app.verify;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Keys at eight bytes each. Among a million, another key is taken for one of them once in 10^13 times. */
final class KeySet {
    private final long[] hashes;

    private KeySet(long[] hashes) {
        this.hashes = hashes;
    }

    boolean contains(String key) {
        return Arrays.binarySearch(hashes, hash(key)) >= 0;
    }

    boolean isEmpty() {
        return hashes.length == 0;
    }

    private static long hash(String key) {
        return Hashing.farmHashFingerprint64().hashUnencodedChars(key).asLong();
    }

    static final class Builder {
        private final LongStream.Builder hashes = LongStream.builder();

        void add(String key) {
            hashes.add(hash(key));
        }

        KeySet build() {
            return new KeySet(hashes.build().sorted().toArray());
        }
    }
}
