package dev.weir.modelbuild;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A TensorFlow.js graph model with one shard of int32 and float16 constants. */
final class TfjsGraph {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, Constant> constants = new HashMap<>();

    record Node(String name, String op, List<String> inputs, JsonNode attributes) {
        List<Integer> ints(String attribute) {
            return toInts(attributes.required(attribute).at("/list/i"));
        }
    }

    /** The graph's integers are small, so floats hold them exactly. */
    record Constant(List<Integer> shape, List<Float> values) {}

    TfjsGraph(byte[] json, byte[] shard) throws IOException {
        JsonNode model = new ObjectMapper().readTree(json);
        for (JsonNode node : model.requiredAt("/modelTopology/node")) {
            String name = node.required("name").asText();
            List<String> inputs =
                    node.path("input").valueStream().map(JsonNode::asText).toList();
            nodes.put(name, new Node(name, node.required("op").asText(), inputs, node.path("attr")));
        }
        ByteBuffer data = ByteBuffer.wrap(shard).order(ByteOrder.LITTLE_ENDIAN);
        for (JsonNode weight : model.requiredAt("/weightsManifest/0/weights")) {
            List<Integer> shape = toInts(weight.required("shape"));
            boolean half = weight.at("/quantization/dtype").asText().equals("float16");
            List<Float> values = IntStream.range(0, shape.stream().reduce(1, Math::multiplyExact))
                    .mapToObj(i -> half ? fromHalf(data.getShort()) : (float) data.getInt())
                    .toList();
            constants.put(weight.required("name").asText(), new Constant(shape, values));
        }
    }

    List<Node> nodes(String op) {
        return nodes.values().stream().filter(node -> node.op().equals(op)).toList();
    }

    Node input(Node node, int index) {
        return requireNonNull(nodes.get(node.inputs().get(index)));
    }

    Constant constant(Node node, int index) {
        return requireNonNull(constants.get(node.inputs().get(index)));
    }

    /** IEEE 754 half precision, which Java reads by itself only from version 20. */
    static float fromHalf(short bits) {
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        float magnitude =
                switch (exponent) {
                    case 0 -> Math.scalb((float) fraction, -24);
                    case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
                    default -> Math.scalb((float) (0x400 | fraction), exponent - 25);
                };
        return bits < 0 ? -magnitude : magnitude;
    }

    private static List<Integer> toInts(JsonNode array) {
        return array.valueStream().map(JsonNode::asInt).toList();
    }
}
