package dev.weir.model.routing;

import static dev.cel.common.CelFunctionDecl.newFunctionDeclaration;
import static dev.cel.common.CelOverloadDecl.newGlobalOverload;
import static dev.cel.common.types.SimpleType.DOUBLE;
import static dev.cel.common.types.SimpleType.STRING;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelMutableAst;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableSelect;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.navigation.TraversalOrder;
import dev.cel.runtime.CelFunctionBinding;
import dev.weir.model.vision.DetectedObject;
import java.util.List;
import java.util.Map;

/**
 * Rewrites a parsed condition where plain CEL would surprise.
 *
 * <p>CEL keeps integers and doubles apart: {@code human_percent == 0} is a type error and {@code counts.dog /
 * frame_count} rounds down. So every number becomes a double, which keeps the type check strict for all else. And a
 * missing map key is an error in CEL, so reading a label becomes a call that gives 0 for it.
 */
final class ConditionRewriter {
    private static final String COUNT = "count_of_label";
    private static final String REMAINDER = "remainder_double";

    static final List<CelFunctionDecl> DECLARATIONS = List.of(
            newFunctionDeclaration(COUNT, newGlobalOverload(COUNT, DOUBLE, ConditionColumn.COUNTS_TYPE, STRING)),
            newFunctionDeclaration("_%_", newGlobalOverload(REMAINDER, DOUBLE, DOUBLE, DOUBLE)));

    static final List<CelFunctionBinding> BINDINGS = List.of(
            CelFunctionBinding.from(COUNT, Map.class, String.class, ConditionRewriter::count),
            CelFunctionBinding.from(REMAINDER, Double.class, Double.class, (a, b) -> a % b));

    /** Parsers number nodes upwards from 1, so these ids are free. */
    private long nextId = Integer.MAX_VALUE;

    private ConditionRewriter() {}

    static CelAbstractSyntaxTree rewrite(CelAbstractSyntaxTree parsed) {
        CelMutableAst ast = CelMutableAst.fromCelAst(parsed);
        ConditionRewriter rewriter = new ConditionRewriter();
        CelNavigableMutableExpr.fromExpr(ast.expr())
                .allNodes(TraversalOrder.POST_ORDER)
                .map(CelNavigableMutableExpr::expr)
                .toList()
                .forEach(rewriter::rewriteNode);
        return ast.toParsedAst();
    }

    private void rewriteNode(CelMutableExpr node) {
        switch (node.getKind()) {
            case CONSTANT -> {
                if (node.constant().getKind() == CelConstant.Kind.INT64_VALUE) {
                    node.setConstant(
                            CelConstant.ofValue((double) node.constant().int64Value()));
                }
            }
            case SELECT -> {
                CelMutableSelect select = node.select();
                if (!select.testOnly() && isCounts(select.operand())) {
                    CelMutableExpr label = CelMutableExpr.ofConstant(nextId++, CelConstant.ofValue(select.field()));
                    node.setCall(CelMutableCall.create(COUNT, select.operand(), label));
                }
            }
            case CALL -> {
                CelMutableCall call = node.call();
                if (call.function().equals("_[_]") && isCounts(call.args().get(0))) {
                    call.setFunction(COUNT);
                } else if (call.function().equals("_[_]")
                        && isPosition(call.args().get(1))) {
                    call.setArg(
                            1,
                            CelMutableExpr.ofCall(
                                    nextId++,
                                    CelMutableCall.create("int", call.args().get(1))));
                } else if (givesInteger(call.function())) {
                    node.setCall(CelMutableCall.create("double", CelMutableExpr.ofCall(nextId++, call)));
                }
            }
            default -> {}
        }
    }

    /** A number in square brackets, which is a double by now, names an item of a list. */
    private static boolean isPosition(CelMutableExpr node) {
        return node.getKind() == Kind.CONSTANT && node.constant().getKind() == CelConstant.Kind.DOUBLE_VALUE;
    }

    private static boolean isCounts(CelMutableExpr node) {
        return node.getKind() == Kind.IDENT && node.ident().name().equals(ConditionColumn.COUNTS);
    }

    /** The functions that start with "get" give the parts of a time, such as getHours. */
    private static boolean givesInteger(String function) {
        return function.equals("size") || function.equals("int") || function.startsWith("get");
    }

    private static Object count(Map<?, ?> counts, String label) {
        Object count = counts.get(DetectedObject.labelOf(label));
        return count == null ? 0.0 : count;
    }
}
