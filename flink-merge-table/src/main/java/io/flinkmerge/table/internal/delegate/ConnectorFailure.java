package io.flinkmerge.table.internal.delegate;

import io.flinkmerge.table.internal.flink.FlinkUtilities;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Rewords a connector's failure: options get back the prefix that the user wrote, and secrets are
 * hidden. The result has no cause, because SQL clients show only the innermost message and logs
 * would show the secrets in the others.
 */
final class ConnectorFailure {

    /** Flink lists options one to a line. */
    private static final Pattern LISTED_OPTION =
            Pattern.compile("(?m)^[\\w#-]+(\\.[\\w#-]+)*( \\(deprecated\\))?$");

    private static final Pattern QUOTED = Pattern.compile("'([\\w.-]+)'");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:@]*:([^/]+)@");
    private static final Pattern PARAMETER = Pattern.compile("([\\w.-]+)=\"?([^&;\"\\s]+)");

    private final Connector connector;
    private final Map<String, String> options;

    ConnectorFailure(Connector connector, Map<String, String> options) {
        this.connector = connector;
        this.options = new TreeMap<>(options);
    }

    ValidationException explain(Throwable failure) {
        List<String> messages = new ArrayList<>();
        Throwable innermost = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            innermost = cause;
            boolean repeatsItsCause = String.valueOf(cause.getCause()).equals(cause.getMessage());
            if (!repeatsItsCause
                    && !(cause instanceof NoClassDefFoundError && cause.getCause() != null)) {
                messages.add(describe(cause));
            }
        }
        String text = String.join("\n", messages);
        ValidationException explained =
                new ValidationException(
                        String.format(
                                "Connector '%s' cannot use the %s: %s%s",
                                connector.name(),
                                connector.prefix().isEmpty()
                                        ? "table"
                                        : "'" + connector.prefix() + "*' options",
                                hideSecrets(text),
                                pointAtQuotedValues(text)));
        explained.setStackTrace(innermost.getStackTrace());
        return explained;
    }

    private String describe(Throwable cause) {
        String message = cause.getMessage();
        if (cause instanceof ClassNotFoundException || cause instanceof NoClassDefFoundError) {
            return "Class " + message + " is missing. Put its jar beside the connector's.";
        }
        return message == null ? cause.toString() : restorePrefix(message);
    }

    private String restorePrefix(String message) {
        Set<String> known = connector.declaredOptions();
        known.addAll(options.keySet());
        String prefix = Matcher.quoteReplacement(connector.prefix());
        String quoted =
                QUOTED.matcher(message)
                        .replaceAll(
                                word ->
                                        known.contains(word.group(1))
                                                ? "'" + prefix + "$1'"
                                                : "$0");
        return message.contains("options")
                ? LISTED_OPTION.matcher(quoted).replaceAll(prefix + "$0")
                : quoted;
    }

    /** Some connectors quote the value that they refuse, and not its option. */
    private String pointAtQuotedValues(String text) {
        return options.entrySet().stream()
                .filter(option -> !option.getKey().equals(FactoryUtil.CONNECTOR.key()))
                .filter(option -> text.contains("'" + option.getValue() + "'"))
                .map(option -> "'" + connector.prefix() + option.getKey() + "'")
                .filter(option -> !text.contains(option))
                .map(option -> "\nCheck option " + option + ".")
                .collect(Collectors.joining());
    }

    private String hideSecrets(String text) {
        List<String> secrets = new ArrayList<>();
        options.forEach(
                (key, value) -> {
                    if (FlinkUtilities.isSecret(key)) {
                        secrets.add(value);
                    }
                    URL_PASSWORD.matcher(value).results().forEach(url -> secrets.add(url.group(1)));
                    PARAMETER
                            .matcher(value)
                            .results()
                            .filter(parameter -> FlinkUtilities.isSecret(parameter.group(1)))
                            .forEach(parameter -> secrets.add(parameter.group(2)));
                });
        secrets.removeIf(String::isEmpty);
        // One secret may hold another.
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        String hidden = text;
        for (String secret : secrets) {
            hidden =
                    hidden.replaceAll(
                            "(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})",
                            FlinkUtilities.HIDDEN);
        }
        return hidden;
    }
}
