package dev.weir.modelbuild;

import static dev.weir.modelbuild.OnnxGraph.attribute;

import dev.weir.modelbuild.TfjsGraph.Constant;
import dev.weir.modelbuild.TfjsGraph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Converts NanoDet-g from TensorFlow.js to ONNX. Every tensor stays channels-first, so transposes vanish; pads and
 * biases fold into their neighbours. The result takes any height and width that are multiples of 32.
 */
final class NanoDetConverter {
    private static final String INPUT = "image";
    private static final int TRAINED_SIZE = 416;
    private static final int HEAD_CHANNELS = 124;

    private final TfjsGraph source;
    private final OnnxGraph target = new OnnxGraph();
    private final Map<String, Value> converted = new HashMap<>();

    /** An ONNX tensor, the input pixels per cell of it, and the padding that its consumer has to apply. */
    private record Value(String name, int stride, int padding) {
        Value renamed(String newName) {
            return new Value(newName, stride, 0);
        }
    }

    private NanoDetConverter(TfjsGraph source) {
        this.source = source;
    }

    /** The model's outputs are its raw heads: {@code stride8}, {@code stride16} and {@code stride32}. */
    static byte[] toOnnx(TfjsGraph source) {
        NanoDetConverter converter = new NanoDetConverter(source);
        converter.target.input(INPUT, 1, 3, "height", "width");
        for (Node split : source.nodes("SplitV")) {
            Value head = converter.input(split, 0);
            int stride = head.stride();
            converter.target.output(
                    "stride" + stride, head.name(), 1, HEAD_CHANNELS, "rows" + stride, "columns" + stride);
        }
        return converter.target.toModel();
    }

    private Value input(Node consumer, int index) {
        Node node = source.input(consumer, index);
        Value value = converted.get(node.name());
        if (value == null) {
            value = convert(node);
            converted.put(node.name(), value);
        }
        return value;
    }

    private Value convert(Node node) {
        return switch (node.op()) {
            case "Placeholder" -> new Value(INPUT, 1, 0);
            case "Transpose" -> input(node, 0);
            case "Pad", "PadV2" -> {
                Value in = input(node, 0);
                // The graph pads all four sides alike, so the last figure stands for them all.
                yield new Value(
                        in.name(),
                        in.stride(),
                        source.constant(node, 1).values().get(7).intValue());
            }
            case "Add" ->
                source.input(node, 0).op().equals("Conv2D")
                        ? convolution(source.input(node, 0), source.constant(node, 1))
                        : join("Add", node);
            case "ConcatV2" -> join("Concat", node, attribute("axis", 1));
            case "LeakyRelu" -> {
                Value in = input(node, 0);
                float alpha = node.attributes().requiredAt("/alpha/f").floatValue();
                yield in.renamed(target.node("LeakyRelu", List.of(in.name()), attribute("alpha", alpha)));
            }
            case "MaxPool" -> window("MaxPool", node, node.ints("ksize").get(1), List.of());
            case "ResizeBilinear" -> resize(node);
            default -> throw new IllegalArgumentException("Cannot convert " + node.op() + " at " + node.name());
        };
    }

    private Value join(String op, Node node, OnnxGraph.Message... attributes) {
        Value first = input(node, 0);
        return first.renamed(
                target.node(op, List.of(first.name(), input(node, 1).name()), attributes));
    }

    /** TensorFlow orders a kernel by row, column, input and output; ONNX by output, input, row and column. */
    private Value convolution(Node node, Constant bias) {
        Constant kernel = source.constant(node, 1);
        int size = kernel.shape().get(0);
        int inputs = kernel.shape().get(2);
        int outputs = kernel.shape().get(3);
        List<Float> reordered = new ArrayList<>();
        for (int out = 0; out < outputs; out++) {
            for (int in = 0; in < inputs; in++) {
                for (int tap = 0; tap < size * size; tap++) {
                    reordered.add(kernel.values().get((tap * inputs + in) * outputs + out));
                }
            }
        }
        String weights = target.constant(List.of(outputs, inputs, size, size), reordered);
        return window("Conv", node, size, List.of(weights, target.constant(bias.shape(), bias.values())));
    }

    private Value window(String op, Node node, int size, List<String> constants) {
        Value in = input(node, 0);
        int step = node.ints("strides").get(1);
        int pad = in.padding();
        List<String> inputs = new ArrayList<>(constants);
        inputs.add(0, in.name());
        String name = target.node(
                op,
                inputs,
                attribute("kernel_shape", List.of(size, size)),
                attribute("strides", List.of(step, step)),
                attribute("pads", List.of(pad, pad, pad, pad)));
        return new Value(name, in.stride() * step, 0);
    }

    /** The graph resizes to fixed sizes. A scale in their place is what frees the height and width. */
    private Value resize(Node node) {
        Value in = input(node, 0);
        int stride = TRAINED_SIZE / source.constant(node, 1).values().get(0).intValue();
        float scale = (float) in.stride() / stride;
        String name = target.node(
                "Resize",
                List.of(in.name(), "", target.constant(List.of(4), List.of(1f, 1f, scale, scale))),
                attribute("mode", "linear"),
                attribute("coordinate_transformation_mode", "half_pixel"));
        return new Value(name, stride, 0);
    }
}
