package io.flinkmerge.launcher;

import io.flinkmerge.table.internal.clause.parse.Lexer;
import io.flinkmerge.table.internal.clause.parse.Token;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a script name the files beside it and a temporary folder, wherever it is started from.
 *
 * @param scriptFolder the value of <code>${script.dir}</code>
 * @param scratchFolder the value of <code>${scratch.dir}</code>
 */
record Variables(Path scriptFolder, Path scratchFolder) {
    /** Off unless a script asks, because its strings may be data that only looks like this. */
    static final ConfigOption<Boolean> ENABLED =
            ConfigOptions.key("flink-merge.variables").booleanType().defaultValue(false);

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(script|scratch)\\.dir}");

    /** Replaces the variables inside string literals, those of hints too, and nothing else. */
    String expand(String sql) {
        StringBuilder expanded = new StringBuilder();
        int copied = 0;
        for (Token token : Lexer.tokenize(sql)) {
            if (token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.HINT) {
                expanded.append(sql, copied, token.start())
                        .append(VARIABLE.matcher(token.value()).replaceAll(m -> value(m.group(1))));
                copied = token.end();
            }
        }
        return expanded.append(sql, copied, sql.length()).toString();
    }

    private String value(String name) {
        Path folder = name.equals("script") ? scriptFolder : scratchFolder;
        return Matcher.quoteReplacement(folder.toString().replace("'", "''"));
    }
}
