package dev.weir.modelbuild;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Writes an ONNX model of float tensors. The numbers are the field numbers of {@code onnx.proto}. */
final class OnnxGraph {
    private static final int IR_VERSION = 8;
    private static final int OPSET = 17;
    private static final int FLOAT = 1;
    private static final int STRING = 3;
    private static final int INT = 2;
    private static final int INTS = 7;

    private final Message graph = new Message().text(2, "main");
    private int names;

    /** Adds a node, and returns the name of its output. */
    String node(String op, List<String> inputs, Message... attributes) {
        String output = op + "_" + names++;
        addNode(op, inputs, output, attributes);
        return output;
    }

    String constant(List<Integer> shape, List<Float> values) {
        String name = "constant_" + names++;
        ByteBuffer raw = ByteBuffer.allocate(values.size() * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        values.forEach(raw::putFloat);
        Message tensor = new Message().number(2, FLOAT).text(8, name).bytes(9, ByteString.copyFrom(raw.array()));
        shape.forEach(size -> tensor.number(1, size));
        graph.message(5, tensor);
        return name;
    }

    /** Declares an input. A dimension is a number, or a name if it varies. */
    void input(String name, Object... shape) {
        graph.message(11, valueInfo(name, shape));
    }

    void output(String name, String value, Object... shape) {
        addNode("Identity", List.of(value), name);
        graph.message(12, valueInfo(name, shape));
    }

    byte[] toModel() {
        return new Message()
                .number(1, IR_VERSION)
                .text(2, "weir")
                .message(7, graph)
                .message(8, new Message().number(2, OPSET))
                .fields
                .build()
                .toByteArray();
    }

    static Message attribute(String name, int value) {
        return new Message().text(1, name).number(20, INT).number(3, value);
    }

    static Message attribute(String name, float value) {
        Field bits = Field.newBuilder().addFixed32(Float.floatToIntBits(value)).build();
        return new Message().text(1, name).number(20, FLOAT).add(2, bits);
    }

    static Message attribute(String name, String value) {
        return new Message().text(1, name).number(20, STRING).text(4, value);
    }

    static Message attribute(String name, List<Integer> values) {
        Message attribute = new Message().text(1, name).number(20, INTS);
        values.forEach(value -> attribute.number(8, value));
        return attribute;
    }

    private void addNode(String op, List<String> inputs, String output, Message... attributes) {
        Message node = new Message().text(2, output).text(4, op);
        inputs.forEach(input -> node.text(1, input));
        for (Message attribute : attributes) {
            node.message(5, attribute);
        }
        graph.message(1, node);
    }

    private static Message valueInfo(String name, Object... dimensions) {
        Message shape = new Message();
        for (Object size : dimensions) {
            shape.message(
                    1, size instanceof Integer n ? new Message().number(1, n) : new Message().text(2, size.toString()));
        }
        Message tensorType = new Message().number(1, FLOAT).message(2, shape);
        return new Message().text(1, name).message(2, new Message().message(1, tensorType));
    }

    /** A protobuf message without a schema. Setting a field again repeats it. */
    static final class Message {
        private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

        @CanIgnoreReturnValue
        private Message number(int field, long value) {
            return add(field, Field.newBuilder().addVarint(value).build());
        }

        @CanIgnoreReturnValue
        private Message text(int field, String value) {
            return bytes(field, ByteString.copyFromUtf8(value));
        }

        @CanIgnoreReturnValue
        private Message message(int field, Message value) {
            return bytes(field, value.fields.build().toByteString());
        }

        private Message bytes(int field, ByteString value) {
            return add(field, Field.newBuilder().addLengthDelimited(value).build());
        }

        private Message add(int field, Field value) {
            fields.mergeField(field, value);
            return this;
        }
    }
}
