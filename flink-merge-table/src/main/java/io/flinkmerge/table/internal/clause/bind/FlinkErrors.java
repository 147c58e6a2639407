package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.parse.Fragment;

import org.apache.flink.table.api.ValidationException;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewords what Flink throws for a part of a MERGE. Clients show only the innermost message, so
 * Flink's exception is attached as a suppressed one, and not as the cause.
 */
final class FlinkErrors {

    private static final Pattern POSITION = Pattern.compile("line \\d+, column \\d+");
    private static final Pattern UNKNOWN_NAME =
            Pattern.compile("(?:Unknown identifier|Table) '([^'.]+)");

    private FlinkErrors() {}

    static ValidationException inExpression(Scope scope, Fragment text, Throwable thrown) {
        Matcher unknown = UNKNOWN_NAME.matcher(reason(thrown));
        if (unknown.find()) {
            for (int i = 0; i < text.size(); i++) {
                boolean named = text.hasName(i) && text.token(i).value().equals(unknown.group(1));
                if (named && !text.has(i - 1, ".")) {
                    return attach(scope.unresolved(text.slice(i, i + 1)), thrown);
                }
            }
        }
        String problem = "Flink cannot evaluate %s. %s".formatted(text, reason(thrown));
        return attach(scope.error(text, problem), thrown);
    }

    static ValidationException in(String part, Fragment text, Throwable thrown) {
        return attach(text.error("Flink refuses " + part + ". " + reason(thrown)), thrown);
    }

    /** The message that has a position, if one has; else the innermost. */
    private static String reason(Throwable thrown) {
        String reason = "";
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            boolean quotesOurSql = message.startsWith("Invalid SQL expression");
            // The parser goes on to list every token that it would have taken.
            reason = message.split("\\R+Was expecting", -1)[0].strip();
            if (!quotesOurSql && POSITION.matcher(reason).find()) {
                break;
            }
        }
        return reason;
    }

    private static ValidationException attach(ValidationException error, Throwable thrown) {
        error.addSuppressed(thrown);
        return error;
    }
}
