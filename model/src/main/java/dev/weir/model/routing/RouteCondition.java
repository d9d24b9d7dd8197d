package dev.weir.model.routing;

import com.google.common.base.Ascii;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.weir.model.granule.Granule;
import dev.weir.model.workflow.FilterGraph;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A compiled CEL condition, of a route or of a filter. CEL is loaded with this class, so a workflow without conditions
 * does not pay for it.
 *
 * @param reads the names of the columns in it
 */
public record RouteCondition(CelRuntime.Program program, Set<String> reads) {

    /**
     * Compiles a condition that may read the columns of these filters.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static RouteCondition compile(String source, FilterGraph filters) {
        ConditionScope scope = new ConditionScope(filters);
        try {
            CelAbstractSyntaxTree ast = scope.compiler
                    .check(ConditionRewriter.rewrite(
                            scope.compiler.parse(source).getAst()))
                    .getAst();
            if (!List.of(SimpleType.BOOL, SimpleType.DYN).contains(ast.getResultType())) {
                throw invalid(source, "it must be true or false; compare it with something, as in counts.dog > 0");
            }
            checkLiterals(source, ast, scope);
            Set<String> reads = nodesOf(ast).stream()
                    .filter(node -> node.getKind() == Kind.IDENT)
                    .map(node -> node.ident().name())
                    .collect(Collectors.toSet());
            return new RouteCondition(ConditionScope.RUNTIME.createProgram(ast), reads);
        } catch (CelValidationException e) {
            throw invalid(
                    source, ConditionAdvice.on(source, e.getErrors().get(0).getMessage(), scope));
        } catch (CelEvaluationException e) {
            throw invalid(source, String.valueOf(e.getMessage()));
        }
    }

    /** A bad time, zone or pattern has the right type but fails for every granule, so it is tried once here. */
    private static void checkLiterals(String source, CelAbstractSyntaxTree ast, ConditionScope scope)
            throws CelValidationException {
        for (CelExpr node : nodesOf(ast)) {
            if (node.getKind() != Kind.CALL || node.call().args().size() != 1) {
                continue;
            }
            CelExpr argument = node.call().args().get(0);
            if (argument.getKind() != Kind.CONSTANT) {
                continue;
            }
            String function = node.call().function();
            String trial =
                    switch (function) {
                        case "timestamp", "duration" -> function + "(site)";
                        case "matches" -> "''.matches(site)";
                        default -> function.startsWith("get") ? "timestamp('2000-01-01T00:00:00Z').getHours(site)" : "";
                    };
            if (!trial.isEmpty() && fails(trial, argument.constant().stringValue(), scope)) {
                throw invalid(
                        source,
                        ConditionAdvice.onLiteral(function, argument.constant().stringValue()));
            }
        }
    }

    /** Any text column can carry the literal, which saves quoting it. */
    private static boolean fails(String trial, String literal, ConditionScope scope) throws CelValidationException {
        try {
            ConditionScope.RUNTIME
                    .createProgram(scope.compiler.compile(trial).getAst())
                    .eval(Map.of("site", literal));
            return false;
        } catch (CelEvaluationException e) {
            return true;
        }
    }

    /** A condition that fails, or that needs an empty column, does not match. */
    public boolean matches(Granule granule, FilterColumns filters) {
        return evaluate(granule, filters).orElse(false);
    }

    /** The filter without whose result it cannot be told whether the condition holds, if there is one. */
    Optional<String> awaits(Granule granule, FilterColumns filters) {
        return reads.stream()
                .map(filters.unknown()::get)
                .filter(Objects::nonNull)
                .sorted()
                .findFirst()
                .filter(id -> evaluate(granule, filters).isEmpty());
    }

    /** CEL settles {@code &&} and {@code ||} by one side alone where it can, whatever the other lacks. */
    private Optional<Boolean> evaluate(Granule granule, FilterColumns filters) {
        Map<String, Object> values = ConditionColumn.valuesOf(granule);
        values.putAll(filters.values());
        values.keySet().removeAll(filters.unknown().keySet());
        try {
            return program.eval(values) instanceof Boolean result ? Optional.of(result) : Optional.empty();
        } catch (CelEvaluationException e) {
            return Optional.empty();
        }
    }

    private static List<CelExpr> nodesOf(CelAbstractSyntaxTree ast) {
        return CelNavigableAst.fromAst(ast)
                .getRoot()
                .allNodes()
                .map(CelNavigableExpr::expr)
                .toList();
    }

    private static IllegalArgumentException invalid(String source, String cause) {
        return new IllegalArgumentException(
                '"' + Ascii.truncate(source, 200, "...") + "\" is not a valid condition: " + cause);
    }
}
