package io.flinkmerge.table.internal.clause;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.table.internal.clause.ClauseBinder.Star;

import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.EncodingUtils;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Compiles the clauses of a merge table's {@code merge.when} option, where {@code s} is the event
 * and {@code t} the row.
 *
 * <p>Uses Flink's internal API: the parser of a table environment.
 */
public final class WhenOption {

    private WhenOption() {}

    /**
     * Compiles the option's text.
     *
     * @param table the specification without clauses
     * @throws ValidationException with the line and column of the mistake
     */
    public static List<ClauseDefinition> compile(
            String text, CheckedSpec table, ReadableConfig session, ClassLoader classLoader) {
        List<ClauseText> clauses = Splitter.clauses(new SqlText("option 'merge.when'", text));
        RowType stored =
                new RowType(
                        false,
                        table.schema().getFields().stream()
                                .filter(
                                        field ->
                                                !table.column(field.getName())
                                                        .is(Column.Role.EVENT_ONLY))
                                .toList());
        Scope scope =
                Scope.ofJoin(
                        new Side(Side.Role.SOURCE, List.of("s"), table.schema(), ""),
                        new Side(Side.Role.TARGET, List.of("t"), stored, ""));
        Map<String, Fragment> keySources = new LinkedHashMap<>();
        for (String column : names(table.primaryKey())) {
            String reference = "s." + EncodingUtils.escapeIdentifier(column);
            keySources.put(column, Fragment.of(new SqlText("key", reference)));
        }
        FormulaCompiler compiler = new FormulaCompiler(session, classLoader);
        FormulaResolver resolver =
                new FormulaResolver(
                        ((TableEnvironmentInternal) compiler.environment()).getParser());
        return new ClauseBinder(
                        resolver,
                        scope,
                        keySources,
                        names(table.comparisonColumns()),
                        Star.MERGES_SUPPLIED)
                .bind(clauses).stream().map(clause -> clause.compile(compiler)).toList();
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }
}
