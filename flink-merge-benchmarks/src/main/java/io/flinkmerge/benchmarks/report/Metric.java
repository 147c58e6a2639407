package io.flinkmerge.benchmarks.report;

import java.util.Locale;

/** Something that a trial can measure, in the order of a report's columns. */
public enum Metric {
    NANOS("ns/operation", "%,.0f"),
    CPU_PER_EVENT("CPU µs/event", "%,.2f"),
    SECONDS("Seconds", "%,.1f"),
    CPU_SECONDS("CPU seconds", "%,.1f"),
    EVENTS_PER_SECOND("Events/s", "%,.0f"),
    ROWS_PER_SECOND("Rows/s", "%,.0f"),
    ROWS_PER_EVENT("Rows out/event", "%.2f"),
    LONGEST_SYNC("Longest checkpoint pause, ms", "%,.0f"),
    LONGEST_SILENCE("Longest output gap, ms", "%,.0f"),
    LIVE_HEAP("Live heap, MB", "%,.0f"),
    STATE_SIZE("State, MB", "%,.0f"),
    CHECKPOINTS("Checkpoints completed", "%,.0f"),
    FAILED_CHECKPOINTS("Checkpoints failed", "%,.0f"),
    CHECKED_KEYS("Keys checked", "%,.0f"),
    WRONG_KEYS("Keys wrong", "%,.0f");

    private final String heading;
    private final String pattern;

    Metric(String heading, String pattern) {
        this.heading = heading;
        this.pattern = pattern;
    }

    public String heading() {
        return heading;
    }

    public String format(double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
