package dev.weir.workflow;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/** Parses YAML into {@link YamlValue}s for {@link WorkflowLoader}. It expands aliases, and constructs no objects. */
final class YamlReader {
    private static final int MAX_DEPTH = 20;
    private static final int MAX_VALUES = 100_000;

    /** Text copied from a web page has these where YAML needs a space. They are fine between a value's words. */
    private static final Pattern STRAY_NBSP = Pattern.compile("(?:^|[ :,-])\u00a0|\u00a0$");

    private static final Pattern HUGE_ESCAPE = Pattern.compile("\\\\U[89A-Fa-f]\\p{XDigit}{7}");

    private static final String NBSP_CAUSE = "this line has a no-break space (U+00A0); replace it with a plain space";

    private final String text;
    private final int[] codePoints;
    private final ProblemList problems;
    private int values;

    YamlReader(String text, ProblemList problems) {
        this.text = text;
        this.codePoints = text.codePoints().toArray();
        this.problems = problems;
    }

    YamlValue read() {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(WorkflowText.MAX_BYTES);
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_VALUES);
        YamlValue document = new YamlValue.Empty(1);
        try {
            for (Node node : new Yaml(options).composeAll(new StringReader(text))) {
                YamlValue next = convert(node, lineOf(node), 0);
                if (document instanceof YamlValue.Empty) {
                    document = next;
                } else if (!(next instanceof YamlValue.Empty)) {
                    throw problems.fatal(next.line(), "a second YAML document starts here; remove the --- above");
                }
            }
            return document;
        } catch (MarkedYAMLException e) {
            throw syntaxError(e);
        } catch (ReaderException e) {
            throw problems.fatal(
                    lineAt(Math.max(0, text.indexOf(e.getCodePoint()))),
                    "the character U+%04X is not allowed; save the file as plain UTF-8 text"
                            .formatted(e.getCodePoint()));
        } catch (NumberFormatException hugeEscape) {
            // SnakeYAML reads the eight digits as an int, unchecked.
            Matcher escape = HUGE_ESCAPE.matcher(text);
            throw problems.fatal(
                    lineAt(escape.find() ? escape.start() : 0),
                    "not valid YAML: this escape names no character; put a value with backslashes in single quotes");
        } catch (YAMLException e) {
            throw problems.fatal(1, "not a usable YAML file: " + e.getMessage());
        }
    }

    /** SnakeYAML's own message quotes the line, which may hold a password, so only its parts are used. */
    private WorkflowException syntaxError(MarkedYAMLException e) {
        int line = lineOf(e.getProblemMark());
        int start = e.getContextMark() == null ? line : lineOf(e.getContextMark());
        // The parser may stumble only on the line after the stray character.
        for (int suspect = Math.max(1, line - 1); suspect <= line; suspect++) {
            if (STRAY_NBSP.matcher(textOf(suspect)).find()) {
                return problems.fatal(suspect, NBSP_CAUSE);
            }
        }
        String source = textOf(line);
        if (source.startsWith("```")) {
            return problems.fatal(line, "this line is a Markdown fence, not YAML; remove it");
        }
        String cause = "not valid YAML: " + e.getProblem();
        if (start != line) {
            cause += " (" + e.getContext() + " that starts on line " + start + ")";
        }
        if (String.valueOf(e.getContext()).contains("double-quoted") && source.contains("\\")) {
            cause += "; put a value with backslashes in single quotes";
        } else if (source.contains("${") || source.contains("when:")) {
            cause += "; put a condition, or a value with ${...}, in quotes";
        }
        return problems.fatal(line, cause);
    }

    private int lineAt(int index) {
        return (int) text.chars().limit(index).filter(c -> c == '\n').count() + 1;
    }

    private String textOf(int line) {
        return text.lines().skip(line - 1).findFirst().orElse("");
    }

    private YamlValue convert(Node node, int line, int depth) {
        if (depth > MAX_DEPTH) {
            throw problems.fatal(line, "values are nested more than " + MAX_DEPTH + " deep");
        }
        if (++values > MAX_VALUES) {
            throw problems.fatal(line, "the file has more than " + MAX_VALUES + " values, counting aliases");
        }
        if (node instanceof MappingNode mapping) {
            return new YamlValue.Mapping(line, entries(mapping, depth));
        }
        if (node instanceof SequenceNode sequence) {
            List<YamlValue> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(convert(item, lineOf(item), depth + 1)));
            return new YamlValue.Sequence(line, items);
        }
        // YAML takes a leading ! for a tag and drops it, which would turn a condition into its opposite.
        int start = node.getStartMark().getIndex();
        if (start < node.getEndMark().getIndex() && codePoints[start] == '!' && !startsWith(start, "!!str ")) {
            throw problems.fatal(line, "YAML reads a leading ! as a tag; put the value in quotes");
        }
        return node.getTag().equals(Tag.NULL)
                ? new YamlValue.Empty(line)
                : new YamlValue.Scalar(
                        line, spelling((ScalarNode) node), ((ScalarNode) node).isPlain() && codePoints[start] != '!');
    }

    private String spelling(ScalarNode scalar) {
        if (scalar.isPlain() && STRAY_NBSP.matcher(scalar.getValue()).find()) {
            throw problems.fatal(lineOf(scalar), NBSP_CAUSE);
        }
        return scalar.getValue();
    }

    private boolean startsWith(int index, String prefix) {
        return text.startsWith(prefix, text.offsetByCodePoints(0, index));
    }

    private Map<String, YamlValue> entries(MappingNode mapping, int depth) {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            int line = lineOf(tuple.getKeyNode());
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                throw problems.fatal(line, "a key must be plain text; put a value that starts with { in quotes");
            }
            YamlValue earlier = entries.putIfAbsent(spelling(key), convert(tuple.getValueNode(), line, depth + 1));
            if (earlier != null) {
                problems.add(line, "duplicate key \"" + key.getValue() + "\", first set on line " + earlier.line());
            }
        }
        YamlValue merged = entries.remove("<<");
        if (merged != null) {
            for (YamlValue source : merged instanceof YamlValue.Sequence many ? many.items() : List.of(merged)) {
                if (source instanceof YamlValue.Mapping other) {
                    other.entries().forEach(entries::putIfAbsent);
                } else {
                    problems.add(merged.line(), "<< needs an alias of keys and values, such as *defaults");
                }
            }
        }
        return entries;
    }

    private static int lineOf(Node node) {
        return lineOf(node.getStartMark());
    }

    private static int lineOf(@Nullable Mark mark) {
        return mark == null ? 1 : mark.getLine() + 1;
    }
}
