package dev.weir.vision.detect;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** An ONNX session that runs on the caller's thread, and reads and writes the caller's buffers in place. */
final class OnnxModel implements AutoCloseable {
    private final OrtEnvironment environment;
    private final OrtSession session;
    private final Map<String, OnnxTensor> inputs = new HashMap<>();
    private final Map<String, OnnxTensor> outputs = new HashMap<>();
    private boolean closed;

    OnnxModel(byte[] model) {
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            environment = OnnxRuntime.environment();
            options.setIntraOpNumThreads(1);
            options.setInterOpNumThreads(1);
            options.addConfigEntry("session.intra_op.allow_spinning", "0");
            options.addConfigEntry("session.inter_op.allow_spinning", "0");
            // A memory pattern is one large block for each input shape; without them all shapes share the arena.
            options.setMemoryPatternOptimization(false);
            session = environment.createSession(model, options);
        } catch (OrtException e) {
            throw new IllegalStateException("ONNX Runtime cannot load the model: " + e.getMessage(), e);
        }
    }

    /** A buffer that ONNX Runtime can use without a copy. */
    static FloatBuffer allocate(int floats) {
        return ByteBuffer.allocateDirect(floats * Float.BYTES)
                .order(ByteOrder.nativeOrder())
                .asFloatBuffer();
    }

    /** Later runs read this input from the start of {@code buffer}. */
    void bindInput(String name, FloatBuffer buffer, long... shape) {
        bind(inputs, name, buffer, shape);
    }

    /** Later runs write this output to the start of {@code buffer}. */
    void bindOutput(String name, FloatBuffer buffer, long... shape) {
        bind(outputs, name, buffer, shape);
    }

    void run() {
        try {
            session.run(inputs, outputs).close();
        } catch (OrtException e) {
            throw new IllegalStateException("Inference failed: " + e.getMessage(), e);
        }
    }

    private void bind(Map<String, OnnxTensor> tensors, String name, FloatBuffer buffer, long[] shape) {
        int size = Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact));
        try {
            OnnxTensor previous = tensors.put(name, OnnxTensor.createTensor(environment, buffer.slice(0, size), shape));
            if (previous != null) {
                previous.close();
            }
        } catch (OrtException e) {
            throw new IllegalStateException("Cannot make the tensor " + name + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        inputs.values().forEach(OnnxTensor::close);
        outputs.values().forEach(OnnxTensor::close);
        try {
            session.close();
        } catch (OrtException e) {
            throw new IllegalStateException("Cannot close the model: " + e.getMessage(), e);
        }
    }
}
