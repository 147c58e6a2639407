package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.Nullable;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A date, a time of day, or both, as ISO 8601 and SQL spell them.
 *
 * @param zone null if the text states none
 */
record TimeText(LocalDateTime local, @Nullable ZoneId zone) {

    // One pattern takes the many spellings in a fraction of the time that a DateTimeFormatter with
    // as many optional parts needs.
    private static final String DATE = "(\\d{4})-?(\\d\\d)-?(\\d\\d)";
    private static final String TIME = "(\\d\\d):?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,9})\\d*+)?)?";
    private static final String ZONE =
            " ?([Zz]|UTC|GMT|[+-]\\d\\d[:\\d]{0,6})?(?:\\[([\\w/+-]{1,40})])?";

    private static final Pattern TIMESTAMP =
            Pattern.compile(DATE + "(?:[Tt ]" + TIME + ZONE + "|Z)?");
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?=\\d\\d:)" + TIME + ZONE);

    private static final int NANO_DIGITS = 9;

    /** A date with an optional time; null if the text is not one. */
    static @Nullable TimeText timestamp(String text) {
        Matcher match = TIMESTAMP.matcher(text.strip());
        try {
            return match.matches()
                    ? at(
                            LocalDate.of(number(match, 1), number(match, 2), number(match, 3)),
                            match,
                            4)
                    : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** A time on the day of the epoch; null if the text is not one. */
    static @Nullable TimeText timeOfDay(String text) {
        Matcher match = TIME_OF_DAY.matcher(text.strip());
        try {
            return match.matches() ? at(LocalDate.EPOCH, match, 1) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Reads the groups of a time and its zone, which start with the hour's. */
    private static TimeText at(LocalDate date, Matcher match, int hour) {
        int fraction = hour + 3;
        int nanos = number(match, fraction);
        for (int digits = match.end(fraction) - match.start(fraction);
                digits < NANO_DIGITS;
                digits++) {
            nanos *= 10;
        }
        String offset = match.group(fraction + 1);
        String zone = offset == null ? match.group(fraction + 2) : offset.toUpperCase(Locale.ROOT);
        return new TimeText(
                date.atTime(
                        number(match, hour),
                        number(match, hour + 1),
                        number(match, hour + 2),
                        nanos),
                zone == null ? null : ZoneId.of(zone));
    }

    private static int number(Matcher match, int group) {
        String digits = match.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** What a clock in the given zone shows at this time. */
    LocalDateTime localIn(ZoneId target) {
        return zone == null
                ? local
                : local.atZone(zone).withZoneSameInstant(target).toLocalDateTime();
    }

    Instant toInstant(ZoneId fallback) {
        return local.atZone(zone == null ? fallback : zone).toInstant();
    }
}
