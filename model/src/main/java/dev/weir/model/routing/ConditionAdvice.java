package dev.weir.model.routing;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns CEL's error about a route's condition into advice on what to write instead. */
final class ConditionAdvice {
    private record Habit(Pattern sign, String advice) {
        Habit(String sign, String advice) {
            this(Pattern.compile(sign, Pattern.CASE_INSENSITIVE), advice);
        }
    }

    private static final List<Habit> HABITS = List.of(
            new Habit("\\band\\b", "write && for AND"),
            new Habit("\\bor\\b", "write || for OR"),
            new Habit("\\bnot\\b", "write !(...) for NOT"),
            new Habit("(?<![=!<>])=(?![=<>])", "write == to compare"),
            new Habit("<>", "write != for <>"),
            new Habit("\\blike\\b", "write camera.startsWith('north') or camera.matches('regex') for LIKE"),
            new Habit("\\bin ?\\(", "write a list as in ['a', 'b']"),
            new Habit("\\bnull\\b", "leave out tests for null, as an empty column matches nothing"),
            new Habit("\\d ?%(?!\\s*[\\w(])", "write a percentage without %"),
            new Habit("[\u2018\u2019\u201c\u201d]", "use straight quotes"));

    private static final Pattern TEXT = Pattern.compile("'[^']*'|\"[^\"]*\"");
    private static final Pattern UNDECLARED = Pattern.compile("undeclared reference to '([^']*)'");
    private static final Pattern MISMATCH = Pattern.compile("no matching overload for '([^']*)' applied to '([^']*)'");

    private ConditionAdvice() {}

    static String on(String source, String complaint, ConditionScope scope) {
        String code = TEXT.matcher(source).replaceAll("''");
        List<String> habits = HABITS.stream()
                .filter(habit -> habit.sign().matcher(code).find())
                .map(Habit::advice)
                .toList();
        if (!habits.isEmpty()) {
            return "conditions are CEL: " + String.join("; ", habits);
        }
        Matcher undeclared = UNDECLARED.matcher(complaint);
        if (undeclared.find()) {
            String name = undeclared.group(1);
            Matcher spelled =
                    Pattern.compile("\\b" + Pattern.quote(name) + "\\.\\w+").matcher(code);
            List<String> ofFilters = List.copyOf(scope.columns.keySet());
            if (scope.filters.find(name).isPresent()) {
                List<String> own = ofFilters.stream()
                        .filter(column -> column.startsWith(name + "."))
                        .toList();
                String wrong = spelled.results()
                        .map(java.util.regex.MatchResult::group)
                        .filter(column -> !own.contains(column))
                        .findFirst()
                        .orElse(name);
                return "there is no column " + wrong + ". The filter " + name
                        + (own.isEmpty() ? " has no columns under its id" : " has " + String.join(", ", own));
            }
            return "there is no column or function " + name
                    + (spelled.find() ? ", and no such filter comes before" : "")
                    + ". Text goes in quotes, a label after \"counts.\", and the columns are "
                    + String.join(", ", Iterables.concat(Router.columns(), ofFilters));
        }
        Matcher mismatch = MISMATCH.matcher(complaint);
        if (mismatch.find()) {
            String types = mismatch.group(2).replace("double", "number").replace("google.protobuf.", "");
            return mismatch.group(1).replaceAll("^_|_$|@", "") + " does not apply to " + types
                    + ". Text goes in quotes, numbers do not, and a time is timestamp('2025-01-31T00:00:00Z')";
        }
        return complaint;
    }

    static String onLiteral(String function, String literal) {
        return "'" + literal + "' is not "
                + switch (function) {
                    case "timestamp" -> "a time like '2025-01-31T00:00:00Z'";
                    case "duration" -> "a duration in h, m or s, like '48h'";
                    case "matches" -> "a regular expression";
                    default -> "a time zone like 'Europe/Berlin'";
                };
    }
}
