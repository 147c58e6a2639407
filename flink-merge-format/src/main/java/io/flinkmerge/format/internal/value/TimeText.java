package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;

/**
 * A date with a time of day, as a message gave it.
 *
 * @param zone null if the message states none
 */
record TimeText(LocalDateTime local, @Nullable ZoneId zone) {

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
