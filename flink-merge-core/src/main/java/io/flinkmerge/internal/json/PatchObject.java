package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.ThreadLocalRandom;

/**
 * The members of one object in a patch, in their order. A duplicate key hands its value to the
 * first. A few members are searched one by one, and many through a hash table.
 */
final class PatchObject {

    private static final int FEW = 8;

    /** Unknown to whoever chooses the keys, so that they cannot be made to collide. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private @Nullable Member first;
    private @Nullable Member last;
    private int size;
    private @Nullable Member @Nullable [] table;

    @Nullable Member first() {
        return first;
    }

    /** Returns the number of distinct keys. */
    int size() {
        return size;
    }

    void add(byte[] patch, Member member) {
        Member earlier =
                size < FEW
                        ? find(patch, patch, member.keyStart, member.keyEnd)
                        : addToTable(patch, member);
        if (earlier != null) {
            earlier.takeValueOf(member);
            return;
        }
        if (last == null) {
            first = member;
        } else {
            last.next = member;
        }
        last = member;
        size++;
    }

    /** Returns the member whose key is the given span of {@code text}. */
    @Nullable Member find(byte[] patch, byte[] text, int start, int end) {
        if (table != null) {
            return table[slot(table, hash(text, start, end), patch, text, start, end)];
        }
        Member member = first;
        while (member != null && !member.hasKey(patch, text, start, end)) {
            member = member.next;
        }
        return member;
    }

    /** Returns the earlier member with the same key, if there is one. */
    private @Nullable Member addToTable(byte[] patch, Member member) {
        if (table == null || 2 * size >= table.length) {
            table = new Member[Integer.highestOneBit(size) * 8];
            for (Member earlier = first; earlier != null; earlier = earlier.next) {
                putIfAbsent(table, patch, earlier);
            }
        }
        return putIfAbsent(table, patch, member);
    }

    private static @Nullable Member putIfAbsent(
            @Nullable Member[] table, byte[] patch, Member member) {
        if (member.hash == 0) {
            member.hash = hash(patch, member.keyStart, member.keyEnd);
        }
        int slot = slot(table, member.hash, patch, patch, member.keyStart, member.keyEnd);
        Member earlier = table[slot];
        if (earlier == null) {
            table[slot] = member;
        }
        return earlier;
    }

    /** Returns the slot that holds the key, or the free one where it belongs. */
    private static int slot(
            @Nullable Member[] table, int hash, byte[] patch, byte[] text, int start, int end) {
        int slot = hash & (table.length - 1);
        Member member = table[slot];
        while (member != null && !(member.hash == hash && member.hasKey(patch, text, start, end))) {
            slot = (slot + 1) & (table.length - 1);
            member = table[slot];
        }
        return slot;
    }

    private static int hash(byte[] text, int start, int end) {
        long hash = SEED;
        for (int position = start; position < end; position += Long.BYTES) {
            long factor = hash ^ JsonText.word(text, position, end);
            long other = Long.rotateLeft(SEED, Integer.SIZE) | 1;
            hash = (factor * other) ^ Math.multiplyHigh(factor, other);
        }
        return (int) (hash ^ (hash >>> Integer.SIZE));
    }
}
