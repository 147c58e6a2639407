package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

/** A key and its value in a patch, as spans of the patch's text. Keys include their quotes. */
final class Member {
    final int keyStart;
    final int keyEnd;

    int valueStart;
    int valueEnd;

    /** The value, if it is an object. */
    @Nullable PatchObject object;

    /** The next member of the same object. */
    @Nullable Member next;

    /** Whether the value has gone to a stored member, leaving nothing to append. */
    boolean matched;

    /** Zero until its object has enough members for a hash table. */
    int hash;

    Member(int keyStart, int keyEnd) {
        this.keyStart = keyStart;
        this.keyEnd = keyEnd;
    }

    boolean hasKey(byte[] patch, byte[] text, int start, int end) {
        return keyEnd - keyStart == end - start
                && JsonText.equal(patch, keyStart, text, start, end - start);
    }

    void takeValueOf(Member later) {
        valueStart = later.valueStart;
        valueEnd = later.valueEnd;
        object = later.object;
    }
}
