package io.flinkmerge.format.internal.value;

import io.flinkmerge.internal.types.Names;

import com.fasterxml.jackson.core.JsonToken;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;

/** Reads a time of day into milliseconds, from text or from a count since midnight. */
final class TimeReader implements ValueReader {

    private static final long MILLIS_OF_DAY = TimeUnit.DAYS.toMillis(1);

    /** Null where only the number's size can tell which unit Debezium chose. */
    private final @Nullable TimeUnit unit;

    TimeReader(Spelling spelling) {
        TimeUnit described = spelling.schema().timeUnit();
        TimeUnit known = described == null ? spelling.unit() : described;
        unit = known != null || spelling.isUndescribedDebezium() ? known : TimeUnit.MILLISECONDS;
    }

    @Override
    public Integer read(JsonInput input) throws IOException {
        if (input.token() == JsonToken.VALUE_NUMBER_INT) {
            return fromCount(input);
        }
        TimeText time = input.isText() ? TimeScanner.timeOfDay(input.text()) : null;
        if (time == null) {
            throw input.isNot("a time such as 12:00:00");
        }
        // Without a date, a zone with daylight saving has no one offset to convert to.
        return (int)
                TimeUnit.NANOSECONDS.toMillis(
                        time.localIn(ZoneOffset.UTC).toLocalTime().toNanoOfDay());
    }

    private int fromCount(JsonInput input) throws IOException {
        long count = input.parser().getLongValue();
        if (unit == null && count > 0 && count < MILLIS_OF_DAY) {
            throw input.refuse(
                    "may be milliseconds or microseconds. Set 'merge-json.columns.<column>.timestamp-unit'");
        }
        TimeUnit counted = unit == null ? TimeUnit.MICROSECONDS : unit;
        long millis = counted.toMillis(count);
        if (count < 0 || millis >= MILLIS_OF_DAY) {
            throw input.refuse(Names.of(counted) + " is not a time of day");
        }
        return (int) millis;
    }
}
