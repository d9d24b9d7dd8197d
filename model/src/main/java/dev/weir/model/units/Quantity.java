package dev.weir.model.units;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number and the unit written after it, with the wording of errors that all three kinds of quantity share. */
record Quantity(String text, BigDecimal number, String unit) {
    private static final int MAX_LENGTH = 100;
    private static final Pattern FORM = Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+) ?([A-Za-z][A-Za-z /]*)?");

    /** Reads one number and its unit; {@code examples} completes "write it like". */
    static Quantity parse(String text, String examples) {
        return parse(text, tidy(text), examples);
    }

    /** Reads {@code part} of a longer {@code text}, which errors quote whole. */
    static Quantity parse(String text, String part, String examples) {
        Matcher matcher = FORM.matcher(part);
        if (!matcher.matches()) {
            String cause = part.contains(",")
                    ? "has a comma: use a point for decimals and no separator for thousands"
                    : part.startsWith("-") ? "is negative" : "is not a number with a unit";
            throw invalid(text, cause + "; write it like " + examples);
        }
        if (matcher.group(2) == null) {
            throw invalid(text, "has no unit; write it like " + examples);
        }
        return new Quantity(
                text, new BigDecimal(matcher.group(1)), matcher.group(2).replace(" ", ""));
    }

    /** Makes each run of white space, no-break spaces too, one plain space. */
    static String tidy(String text) {
        if (text.length() > MAX_LENGTH) {
            throw invalid(text.substring(0, 20) + "...", "is longer than " + MAX_LENGTH + " characters");
        }
        return CharMatcher.whitespace().trimAndCollapseFrom(text, ' ');
    }

    /** The number times {@code factor}, to the nearest whole. */
    long times(BigDecimal factor) {
        try {
            return number.multiply(factor).setScale(0, RoundingMode.HALF_UP).longValueExact();
        } catch (ArithmeticException e) {
            throw invalid(text, "is too large");
        }
    }

    IllegalArgumentException unknownUnit(String known) {
        return invalid(text, "has the unknown unit " + unit + "; use " + known);
    }

    static IllegalArgumentException invalid(String text, String cause) {
        return new IllegalArgumentException('"' + text + "\" " + cause);
    }
}
