package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Metric;

import com.sun.management.OperatingSystemMXBean;

import java.lang.management.ManagementFactory;
import java.util.Map;

/** The clocks and counters at one moment. CPU time is that of the whole process. */
record Reading(long nanos, long cpuNanos, long events, long rowsOut) {
    static Reading of(Rig rig) {
        return new Reading(
                System.nanoTime(),
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getProcessCpuTime(),
                rig.eventsIn(),
                rig.rowsOut());
    }

    double age() {
        return (System.nanoTime() - nanos) / 1e9;
    }

    double secondsSince(Reading start) {
        return (nanos - start.nanos) / 1e9;
    }

    double cpuSecondsSince(Reading start) {
        return (cpuNanos - start.cpuNanos) / 1e9;
    }

    Map<Metric, Double> ratesSince(Reading start) {
        double count = (double) (events - start.events);
        return Map.of(
                Metric.CPU_PER_EVENT, cpuSecondsSince(start) * 1e6 / count,
                Metric.EVENTS_PER_SECOND, count / secondsSince(start),
                Metric.ROWS_PER_EVENT, (rowsOut - start.rowsOut) / count);
    }
}
