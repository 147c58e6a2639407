package io.flinkmerge.table.failure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A job's settings and the faults that it meets, all drawn from a seed.
 *
 * @param looksUp whether it reads missing keys from the target, and forgets rows as soon as it may
 */
record Scenario(
        long seed,
        Statement statement,
        String backend,
        boolean incremental,
        boolean unaligned,
        boolean objectReuse,
        boolean byWatermark,
        boolean preloads,
        boolean looksUp,
        boolean holdsOutput,
        String cacheSize,
        int parallelism,
        boolean drains,
        List<Fault> faults) {

    /** What feeds the merge. */
    enum Statement {
        INSERT,
        STATEMENT_SET,
        MERGE,
        /** An updating query with one row for each key, which overwrites. */
        GROUP_BY,
        /** An updating query with several rows for each key, which are added up. */
        PARTIAL_SUMS;

        boolean insertsEvents() {
            return this == INSERT || this == STATEMENT_SET;
        }

        boolean isUpdating() {
            return this == GROUP_BY || this == PARTIAL_SUMS;
        }
    }

    static final int MAX_PARALLELISM = 3;
    static final List<String> BACKENDS = List.of("hashmap", "rocksdb", "forst");
    static final String AMPLE_CACHE = "64 mb";
    static final List<String> CACHE_SIZES = List.of("0", "4 kb", AMPLE_CACHE);

    private static final int LATER_FAULTS = 3;

    static Scenario of(long seed) {
        // Random alone starts alike for neighbouring seeds.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Statement statement = anyOf(List.of(Statement.values()), random);
        boolean byWatermark = statement.insertsEvents() && random.nextInt(3) > 0;
        boolean looksUp = random.nextBoolean();
        boolean preloads =
                looksUp
                        ? random.nextInt(4) == 0
                        : statement == Statement.MERGE || random.nextBoolean();
        boolean holdsOutput = random.nextBoolean();
        String cacheSize = anyOf(CACHE_SIZES, random);

        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        faults.removeIf(
                fault ->
                        switch (fault) {
                            case DURING_PRELOAD, BEFORE_FIRST_CHECKPOINT -> true;
                            case WHILE_EVENTS_WAIT -> !byWatermark;
                            case WHILE_OUTPUT_IS_HELD ->
                                    !holdsOutput || looksUp || !cacheSize.equals(AMPLE_CACHE);
                            case BEFORE_A_LATE_REPLAY -> !looksUp;
                            default -> false;
                        });
        Collections.shuffle(faults, random);
        faults.subList(LATER_FAULTS, faults.size()).clear();
        if (random.nextBoolean()) {
            faults.add(0, Fault.BEFORE_FIRST_CHECKPOINT);
        }
        if (preloads && random.nextBoolean()) {
            faults.add(0, Fault.DURING_PRELOAD);
        }

        return new Scenario(
                seed,
                statement,
                anyOf(BACKENDS, random),
                random.nextBoolean(),
                random.nextBoolean(),
                random.nextBoolean(),
                byWatermark,
                preloads,
                looksUp,
                holdsOutput,
                cacheSize,
                1 + random.nextInt(MAX_PARALLELISM),
                random.nextBoolean(),
                List.copyOf(faults));
    }

    private static <T> T anyOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
