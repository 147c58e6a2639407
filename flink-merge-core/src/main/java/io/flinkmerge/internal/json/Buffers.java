package io.flinkmerge.internal.json;

import java.util.Arrays;

/** Sizes reused buffers, so that one huge document does not hold memory for the rest of a job. */
final class Buffers {
    /** A buffer of up to this many elements is always kept. */
    static final int RETAINED_LENGTH = 64 * 1024;

    private Buffers() {}

    /** Returns the buffer if it suits the length, and otherwise an empty one that does. */
    static byte[] fit(byte[] buffer, int length) {
        return suits(buffer.length, length) ? buffer : new byte[withHeadroom(length)];
    }

    /** Returns the buffer if it has the length, and otherwise a longer copy. */
    static byte[] grow(byte[] buffer, int length) {
        return length <= buffer.length
                ? buffer
                : Arrays.copyOf(buffer, Math.max(length, length + length / 2));
    }

    /** Hot paths ask first: storing even the same buffer in a field costs a G1 write barrier. */
    static boolean suits(int capacity, int length) {
        return capacity >= length && (capacity <= RETAINED_LENGTH || capacity / 4 <= length);
    }

    private static int withHeadroom(int length) {
        return length + Math.min(length / 2, RETAINED_LENGTH);
    }
}
