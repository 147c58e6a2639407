package io.flinkmerge.internal.topology;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The combined watermark of the event inputs. Unlike Flink's, it leaves out inputs that have
 * finished: their maximal watermark would take over as soon as the live ones were idle, and make
 * every later event late.
 */
final class InputWatermarks {

    private final long[] watermarks;
    private final boolean[] idle;
    private long combined = Long.MIN_VALUE;

    InputWatermarks(int inputs) {
        watermarks = new long[inputs];
        idle = new boolean[inputs];
        Arrays.fill(watermarks, Long.MIN_VALUE);
    }

    long combined() {
        return combined;
    }

    void advance(int input, long watermark) {
        watermarks[input] = Math.max(watermarks[input], watermark);
        combine();
    }

    void setIdle(int input, boolean isIdle) {
        idle[input] = isIdle;
        combine();
    }

    /** Whether inputs are still live, and all of those are idle. */
    boolean isIdle() {
        return live().findAny().isPresent() && live().allMatch(input -> idle[input]);
    }

    private void combine() {
        if (!isIdle()) {
            long lowest =
                    live().filter(i -> !idle[i])
                            .mapToLong(i -> watermarks[i])
                            .min()
                            .orElse(Long.MAX_VALUE);
            combined = Math.max(combined, lowest);
        }
    }

    private IntStream live() {
        return IntStream.range(0, watermarks.length).filter(i -> watermarks[i] != Long.MAX_VALUE);
    }
}
