package dev.weir.benchmarks;

import dev.weir.model.vision.Decoder;
import dev.weir.vision.decode.FfmpegDecoder;
import dev.weir.vision.detect.NanoDetDetector;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The model alone, on an input that is already prepared, with one session a core. */
final class BareInference {
    private static final int WARM_UP = 20;

    private BareInference() {}

    static double framesPerSecond(byte[] frame, int cores, Duration duration)
            throws InterruptedException, ExecutionException {
        java.util.concurrent.CyclicBarrier warm = new java.util.concurrent.CyclicBarrier(cores);
        Callable<Double> oneCore = () -> {
            try (Decoder decoder = new FfmpegDecoder();
                    NanoDetDetector detector = NanoDetDetector.builtIn()) {
                detector.prepare(decoder.decode(frame, detector.inputSize()));
                for (int i = 0; i < WARM_UP; i++) {
                    detector.infer();
                }
                warm.await();
                long start = System.nanoTime();
                long frames = 0;
                for (; System.nanoTime() - start < duration.toNanos(); frames++) {
                    detector.infer();
                }
                return frames * 1e9 / (System.nanoTime() - start);
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(cores);
        try {
            double total = 0;
            for (Future<Double> rate : threads.invokeAll(Collections.nCopies(cores, oneCore))) {
                total += rate.get();
            }
            return total;
        } finally {
            threads.shutdownNow();
        }
    }
}
