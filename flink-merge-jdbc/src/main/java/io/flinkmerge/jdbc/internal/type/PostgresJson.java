package io.flinkmerge.jdbc.internal.type;

import io.flinkmerge.internal.json.JsonText;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A STRING in PostgreSQL's json or jsonb. */
record PostgresJson(DatabaseType column) implements StringMappings.OfText {

    /** What a numeric holds before and after its point. */
    private static final int MAX_DIGITS = 131_072;

    private static final int MAX_SCALE = 16_383;

    /** Any escape, so that an escaped backslash is stepped over. */
    private static final Pattern ESCAPE =
            Pattern.compile(
                    "\\\\(?:u[dD][89abAB]\\p{XDigit}{2}\\\\u[dD][c-fC-F]\\p{XDigit}{2}"
                            + "|(?<nul>u0000)|(?<half>u[dD][89a-fA-F]\\p{XDigit}{2})|.)");

    @Override
    public @Nullable String objection(Object value) {
        String text = value.toString();
        Optional<Boolean> isJson = JsonText.isValue(text);
        if (!isJson.orElse(true)) {
            return "it is not JSON";
        } else if (isJson.isEmpty() || column.kind() != Kind.JSONB) {
            return null;
        } else if (!numbersFit(text)) {
            return "jsonb cannot hold one of its numbers";
        }
        return text.contains("\\u") ? badEscape(text) : null;
    }

    private static boolean numbersFit(String json) {
        for (int at = 0; at < json.length(); at++) {
            if (json.charAt(at) == '"') {
                for (at++; json.charAt(at) != '"'; at++) {
                    at += json.charAt(at) == '\\' ? 1 : 0;
                }
            } else if (Character.isDigit(json.charAt(at))) {
                int start = at;
                boolean hasExponent = false;
                for (;
                        at < json.length() && "0123456789.+-eE".indexOf(json.charAt(at)) >= 0;
                        at++) {
                    hasExponent |= json.charAt(at) > '9';
                }
                if ((hasExponent || at - start > MAX_SCALE) && !fits(json.substring(start, at))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean fits(String text) {
        try {
            BigDecimal number =
                    text.length() > MAX_DIGITS + MAX_SCALE + 1 ? null : new BigDecimal(text);
            return number != null
                    && number.scale() <= MAX_SCALE
                    && (number.signum() == 0
                            || (long) number.precision() - number.scale() <= MAX_DIGITS);
        } catch (NumberFormatException hugeExponent) {
            return false;
        }
    }

    private static @Nullable String badEscape(String text) {
        for (Matcher escape = ESCAPE.matcher(text); escape.find(); ) {
            if (escape.group("nul") != null) {
                return "jsonb cannot hold \\u0000";
            } else if (escape.group("half") != null) {
                return "jsonb cannot hold half of a surrogate pair";
            }
        }
        return null;
    }
}
