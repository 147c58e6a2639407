package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.Nullable;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Reads dates and times as ISO 8601 and SQL spell them. A {@code DateTimeFormatter} or a pattern
 * with so many optional parts would take longer than the rest of a message.
 */
final class TimeScanner {

    private static final int NANOS_OF_SECOND = 1_000_000_000;

    /** Stands for missing digits. No field of a date or a time accepts it. */
    private static final int INVALID = Integer.MIN_VALUE;

    private final String text;
    private int at;

    private TimeScanner(String text) {
        this.text = text.strip();
    }

    /** A date with an optional time; null if the text is not one. */
    static @Nullable TimeText timestamp(String text) {
        try {
            return new TimeScanner(text).dateAndTime();
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** A time on the day of the epoch; null if the text is not one. */
    static @Nullable TimeText timeOfDay(String text) {
        try {
            return text.contains(":") ? new TimeScanner(text).timeOn(LocalDate.EPOCH) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private @Nullable TimeText dateAndTime() {
        int year = digits(4);
        int month = twoDigitsAfter('-');
        int day = twoDigitsAfter('-');
        if (atDigit()) {
            // A number since the epoch, which should not cost an exception.
            return null;
        }
        LocalDate date = LocalDate.of(year, month, day);
        return skip('T') || skip(' ') || skip('t') ? timeOn(date) : dateAlone(date);
    }

    /** Debezium can end a date with Z. Anything else after one may be a time that is misspelt. */
    private @Nullable TimeText dateAlone(LocalDate date) {
        skip('Z');
        return at == text.length() ? new TimeText(date.atStartOfDay(), null) : null;
    }

    private TimeText timeOn(LocalDate date) {
        int hour = digits(2);
        int minute = twoDigitsAfter(':');
        int second = skip(':') || atDigit() ? digits(2) : 0;
        int nanos = 0;
        if (skip('.') || skip(',')) {
            for (int weight = NANOS_OF_SECOND / 10; atDigit(); weight /= 10) {
                nanos += digits(1) * weight;
            }
        }
        return new TimeText(date.atTime(hour, minute, second, nanos), zone());
    }

    /** The rest of the text. Java writes a region in brackets after the offset, which decides. */
    private @Nullable ZoneId zone() {
        if (at == text.length()) {
            return null;
        }
        int end = text.endsWith("]") ? Math.max(at, text.indexOf('[')) : text.length();
        String zone = text.substring(at, end).strip();
        return zone.equalsIgnoreCase("Z") ? ZoneOffset.UTC : ZoneId.of(zone);
    }

    private int twoDigitsAfter(char optionalSeparator) {
        skip(optionalSeparator);
        return digits(2);
    }

    private int digits(int count) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            if (!atDigit()) {
                return INVALID;
            }
            value = value * 10 + text.charAt(at++) - '0';
        }
        return value;
    }

    private boolean atDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean skip(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        if (found) {
            at++;
        }
        return found;
    }
}
