package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Key;

import java.util.Arrays;

/**
 * A Bloom filter of keys whose number is not known ahead. A key's bits lie in one word, so a test
 * waits for memory once, and the filter can be folded until it fits the CPU's cache.
 */
final class KeyFilter {

    /** 8 MB, in which ten million keys let one other key in 14 through. */
    private static final int MAX_WORDS = 1 << 20;

    /** One other key in 20 gets through at that. */
    private static final int KEYS_PER_WORD = 8;

    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private long[] words = new long[MAX_WORDS];
    private long added;

    void add(Key key) {
        words[key.hashCode() & (words.length - 1)] |= bitsOf(key);
        added++;
    }

    /** To be called once all keys have been added. */
    void shrink() {
        int size = words.length;
        for (; size > 1 && added <= (long) size / 2 * KEYS_PER_WORD; size /= 2) {
            for (int i = 0; i < size / 2; i++) {
                words[i] |= words[size / 2 + i];
            }
        }
        words = Arrays.copyOf(words, size);
    }

    boolean mayHold(Key key) {
        long bits = bitsOf(key);
        return (words[key.hashCode() & (words.length - 1)] & bits) == bits;
    }

    /** A shift takes the lowest six bits of its distance. */
    private static long bitsOf(Key key) {
        long mixed = key.hashCode() * GOLDEN_RATIO;
        return 1L << (mixed >>> 58) | 1L << (mixed >>> 52) | 1L << (mixed >>> 46);
    }
}
