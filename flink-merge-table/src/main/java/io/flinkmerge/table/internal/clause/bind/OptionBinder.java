package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.bind.ClauseBinder.Star;
import io.flinkmerge.table.internal.clause.parse.ClauseText;
import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.Lexer;

import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.types.logical.RowType;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Resolves clauses that stand without a statement, where {@code s} is the event and {@code t} the
 * row.
 */
public final class OptionBinder {

    private OptionBinder() {}

    public static List<BoundClause> bind(
            Parser parser, List<ClauseText> clauses, RowType event, TargetColumns target) {
        Scope scope =
                Scope.ofJoin(
                        new Side(Side.Role.SOURCE, List.of("s"), event, "", Map.of()),
                        new Side(
                                Side.Role.TARGET,
                                List.of("t"),
                                target.columns(),
                                "",
                                target.computed()));
        Map<String, Fragment> keySources = new LinkedHashMap<>();
        target.key()
                .forEach(key -> keySources.put(key, Fragment.of("key", "s." + Lexer.quote(key))));
        return new ClauseBinder(
                        new ExpressionBinder(parser),
                        scope,
                        keySources,
                        target.comparison(),
                        Star.MERGES_SUPPLIED)
                .bind(clauses);
    }
}
