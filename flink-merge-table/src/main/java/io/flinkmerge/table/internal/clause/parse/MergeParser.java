package io.flinkmerge.table.internal.clause.parse;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.table.internal.clause.parse.StatementText.Relation;

import java.util.ArrayList;
import java.util.List;

/**
 * Cuts MERGE text at its top-level keywords. Queries and expressions stay as written, for Flink to
 * parse. Every error has a line and a column.
 */
public final class MergeParser {

    private static final String[] JOIN_STARTS = {
        ",", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL"
    };

    private final TokenReader reader;

    private MergeParser(Fragment text) {
        this.reader = new TokenReader(text);
    }

    public static StatementText statement(String sql) {
        return new MergeParser(Fragment.of("MERGE statement", sql)).readStatement();
    }

    /** Parses text that holds only WHEN clauses. */
    public static List<ClauseText> clauses(Fragment text) {
        return new MergeParser(text).readClauses();
    }

    private StatementText readStatement() {
        if (reader.accept("WITH")) {
            reader.until("a named query", "MERGE");
        }
        Fragment with = reader.since(0);
        reader.expect("MERGE");
        reader.expect("INTO");
        Relation target = readTarget();
        reader.expect("USING");
        Relation source = readSource();
        if (reader.at(JOIN_STARTS)) {
            throw reader.expected("ON (a join belongs inside USING (SELECT ...))");
        }
        reader.expect("ON");
        Fragment on = reader.until("a condition", "WHEN", "THEN", ";");
        return new StatementText(with, target, source, on, readClauses());
    }

    private Relation readTarget() {
        int start = reader.position();
        if (reader.at("USING")) {
            throw reader.expected("the target table");
        }
        List<String> name = reader.path("the target table").names();
        reader.acceptHint();
        Fragment table = reader.since(start);
        if (reader.accept("AS") || (reader.atName() && !reader.at("USING"))) {
            name = List.of(reader.name("an alias"));
        }
        return new Relation(table, name);
    }

    private Relation readSource() {
        int start = reader.position();
        List<String> name = List.of();
        if (reader.at("ON", "SELECT", "VALUES", "WITH")) {
            throw reader.expected("a table, or a query in parentheses");
        } else if (!reader.at("(")) {
            name = reader.path("a table, or a query in parentheses").names();
            reader.acceptHint();
        }
        if (reader.at("(")) {
            // A query, or the arguments of TABLE(...) or another table function.
            reader.parenthesized("(");
            name = List.of();
        }
        if (reader.accept("AS")
                || (reader.atName() && !reader.at("ON") && !reader.at(JOIN_STARTS))) {
            name = List.of(reader.name("an alias"));
            if (reader.at("(")) {
                reader.parenthesized("column names");
            }
        }
        return new Relation(reader.since(start), name);
    }

    private List<ClauseText> readClauses() {
        List<ClauseText> clauses = new ArrayList<>();
        do {
            clauses.add(readClause(clauses.size() + 1));
        } while (reader.at("WHEN"));
        reader.expectEnd(reader.accept(";") ? "nothing after the semicolon" : "WHEN or the end");
        return clauses;
    }

    private ClauseText readClause(int number) {
        int start = reader.position();
        reader.expect("WHEN");
        Match match = readMatch();
        Fragment condition =
                reader.accept("AND") ? reader.until("a condition", "THEN", "WHEN", ";") : null;
        reader.expect("THEN");
        Action action = readAction(match);
        List<Fragment> columns = new ArrayList<>();
        List<Fragment> values = new ArrayList<>();
        if (action == Action.UPDATE) {
            readAssignments(columns, values);
        } else if (action == Action.INSERT) {
            if (reader.at("(")) {
                columns.addAll(readColumnList());
            }
            reader.expect("VALUES");
            values.addAll(readValueList(columns));
        }
        return new ClauseText(
                number, reader.since(start), match, condition, action, columns, values);
    }

    private Match readMatch() {
        if (reader.accept("MATCHED")) {
            return Match.MATCHED;
        } else if (!reader.accept("NOT")) {
            throw reader.expected("MATCHED or NOT MATCHED");
        }
        reader.expect("MATCHED");
        if (!reader.accept("BY") || reader.accept("TARGET")) {
            return Match.NOT_MATCHED;
        } else if (reader.accept("SOURCE")) {
            return Match.NOT_MATCHED_BY_SOURCE;
        }
        throw reader.expected("SOURCE or TARGET");
    }

    private Action readAction(Match match) {
        if (reader.accept("DO")) {
            reader.expect("NOTHING");
            return Action.DO_NOTHING;
        } else if (match == Match.NOT_MATCHED) {
            if (reader.accept("INSERT")) {
                return reader.accept("*") ? Action.INSERT_ALL : Action.INSERT;
            }
            throw reader.expected("INSERT or DO NOTHING, as there is no target row");
        } else if (reader.accept("UPDATE")) {
            reader.expect("SET");
            return reader.accept("*") ? Action.UPDATE_ALL : Action.UPDATE;
        } else if (reader.accept("DELETE")) {
            return Action.DELETE;
        }
        throw reader.expected("UPDATE, DELETE or DO NOTHING");
    }

    private void readAssignments(List<Fragment> columns, List<Fragment> values) {
        do {
            if (reader.at("(")) {
                List<Fragment> several = readColumnList();
                reader.expect("=");
                reader.accept("ROW");
                columns.addAll(several);
                values.addAll(readValueList(several));
            } else if (reader.at("WHEN")) {
                throw reader.expected("a column");
            } else {
                columns.add(reader.path("a column"));
                reader.expect("=");
                values.add(reader.until("a value", ",", "WHEN", "THEN", "WHERE", "RETURNING", ";"));
            }
        } while (reader.accept(","));
    }

    private List<Fragment> readColumnList() {
        List<Fragment> columns = new ArrayList<>();
        TokenReader list = new TokenReader(reader.parenthesized("("));
        do {
            columns.add(list.path("a column"));
        } while (list.accept(","));
        list.expectEnd("a comma or )");
        return columns;
    }

    /** Reads one value for each of the columns, or any number if there are none. */
    private List<Fragment> readValueList(List<Fragment> columns) {
        List<Fragment> values = new ArrayList<>();
        Fragment text = reader.parenthesized("values in parentheses");
        TokenReader list = new TokenReader(text);
        do {
            values.add(list.until("a value", ","));
        } while (list.accept(","));
        if (!columns.isEmpty() && columns.size() != values.size()) {
            throw text.error(
                    "expected one value for each of the columns %s, but found %d."
                            .formatted(columns, values.size()));
        }
        return values;
    }
}
