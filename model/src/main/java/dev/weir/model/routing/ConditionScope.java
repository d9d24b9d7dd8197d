package dev.weir.model.routing;

import dev.cel.common.CelOptions;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.weir.filter.ColumnType;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterSpec;
import java.util.LinkedHashMap;
import java.util.Map;

/** The filters whose columns a condition may read. It compiles conditions for them. */
final class ConditionScope {
    private static final CelOptions OPTIONS = CelOptions.current()
            .maxExpressionCodePointSize(10_000)
            .comprehensionMaxIterations(10_000)
            .enableHeterogeneousNumericComparisons(true)
            .build();

    static final CelRuntime RUNTIME = CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(OPTIONS)
            .addFunctionBindings(ConditionRewriter.BINDINGS)
            .build();

    private static final CelCompiler STANDARD = CelCompilerFactory.standardCelCompilerBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addFunctionDeclarations(ConditionRewriter.DECLARATIONS)
            .addVarDeclarations(ConditionColumn.ALL.stream()
                    .map(column -> dev.cel.common.CelVarDecl.newVarDeclaration(column.name(), column.type()))
                    .toList())
            .build();

    final CelCompiler compiler;

    /** The filters' columns. A filter that was not asked for its declaration stands for any columns, under its id. */
    final Map<String, CelType> columns = new LinkedHashMap<>();

    final FilterGraph filters;

    ConditionScope(FilterGraph filters) {
        this.filters = filters;
        for (FilterSpec filter : filters.filters()) {
            if (filter.declaration() == null) {
                columns.put(filter.id(), SimpleType.DYN);
            } else {
                FilterNames.ownColumns(filter.declared())
                        .forEach((name, type) -> columns.put(filter.id() + "." + name, celType(type)));
            }
        }
        CelCompilerBuilder builder = STANDARD.toCompilerBuilder();
        columns.forEach(builder::addVar);
        compiler = columns.isEmpty() ? STANDARD : builder.build();
    }

    private static CelType celType(ColumnType type) {
        return switch (type) {
            case INT, FLOAT -> SimpleType.DOUBLE;
            case TEXT -> SimpleType.STRING;
            case BOOL -> SimpleType.BOOL;
            case TIME -> SimpleType.TIMESTAMP;
            default -> ListType.create(celType(type.item()));
        };
    }
}
