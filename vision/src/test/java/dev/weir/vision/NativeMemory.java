package dev.weir.vision;

import org.bytedeco.javacpp.Pointer;

/** The process's resident memory, less the Java heap. */
public final class NativeMemory {
    private NativeMemory() {}

    /** Failsafe's JVM touches its whole heap at the start, so only native memory moves this figure. */
    public static long megabytes() {
        return (Pointer.physicalBytes() - Runtime.getRuntime().totalMemory()) >> 20;
    }
}
