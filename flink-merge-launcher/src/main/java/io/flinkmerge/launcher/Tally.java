package io.flinkmerge.launcher;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What one merge operator has done with its events, in words. */
final class Tally {
    static final String WAITING = "eventsWaiting";
    private static final String APPLIED = "eventsApplied";

    private final String operator;
    private final Map<String, Long> metrics = new HashMap<>();
    private final Map<String, Long> reasons = new TreeMap<>();

    Tally(String operator) {
        this.operator = operator;
    }

    void add(String metric, long count) {
        metrics.merge(metric, count, Long::sum);
    }

    void addReason(String reason, long count) {
        if (count > 0) {
            reasons.merge(reason, count, Long::sum);
        }
    }

    /** The operator that looks rows up for a batch merge has metrics in the same group. */
    boolean isOfMerge() {
        return metrics.containsKey(APPLIED);
    }

    /** For example {@code 1,200 applied, 3 unchanged, 2 rejected}. */
    String counts() {
        StringBuilder text = new StringBuilder();
        text.append(number(get(APPLIED))).append(" applied, ");
        text.append(number(get("eventsUnchanged"))).append(" unchanged, ");
        text.append(number(get("eventsRejected"))).append(" rejected");
        if (get(WAITING) > 0) {
            text.append(", ").append(number(get(WAITING))).append(" waiting");
        }
        long preloaded = get("rowsPreloaded");
        if (preloaded > 0) {
            text.append("; ").append(number(preloaded));
            text.append(preloaded == 1 ? " row preloaded" : " rows preloaded");
        }
        return text.toString();
    }

    /** The operator's name and counts, then a line for its rows and one for each reason it met. */
    String summary() {
        StringBuilder text = new StringBuilder(operator).append(": ").append(counts());
        text.append("\n  Rows: ").append(number(get("rowsInserted"))).append(" inserted, ");
        text.append(number(get("rowsUpdated"))).append(" updated, ");
        text.append(number(get("rowsDeleted"))).append(" deleted");
        reasons.forEach(
                (reason, count) ->
                        text.append("\n  ").append(reason).append(": ").append(number(count)));
        return text.toString();
    }

    private long get(String metric) {
        return metrics.getOrDefault(metric, 0L);
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
