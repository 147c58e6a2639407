package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.loading.PreloadGate;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.waiting.InputWatermarks;

import org.apache.flink.api.common.operators.ProcessingTimeService;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.function.LongSupplier;

/**
 * Says in the log, now and then, why nothing comes out of a streaming merge.
 *
 * @param waiting how many events wait for a watermark
 */
record StallWatch(
        ProcessingTimeService time,
        PreloadGate gate,
        InputWatermarks watermarks,
        LongSupplier waiting) {

    private static final Logger LOG = LoggerFactory.getLogger(StallWatch.class);

    void start() {
        schedule(0, false);
    }

    private void look(long lastWatermark, boolean wereWaiting) {
        gate.logProgress();
        boolean areWaiting = gate.isOpen() && waiting.getAsLong() > 0;
        if (wereWaiting && areWaiting && watermarks.combined() == lastWatermark) {
            LOG.warn(
                    "{} events wait for a watermark, and none has come for {} s. Every input needs a"
                            + " WATERMARK, and one that can fall silent an idle timeout"
                            + " ('table.exec.source.idle-timeout').",
                    waiting.getAsLong(),
                    Reports.WARNING_INTERVAL_MILLIS / 1000);
        }
        schedule(Reports.WARNING_INTERVAL_MILLIS, areWaiting);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void schedule(long delay, boolean areWaiting) {
        long watermark = watermarks.combined();
        time.registerTimer(
                time.getCurrentProcessingTime() + delay, due -> look(watermark, areWaiting));
    }
}
