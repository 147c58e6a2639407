package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/**
 * The members of one object in a patch, in their order. A duplicate key hands its value to the
 * first. A few members are searched one by one. Many are sorted, since no choice of keys can slow
 * that as it can a hash.
 */
final class PatchObject {
    private static final int FEW = 8;

    private @Nullable Member first;
    private @Nullable Member last;
    private int size;
    private Member @Nullable [] byKey;

    @Nullable Member first() {
        return first;
    }

    /** Returns the number of distinct keys. */
    int size() {
        return size;
    }

    void add(byte[] patch, Member member) {
        Member earlier = size < FEW ? find(patch, patch, member.keyStart, member.keyEnd) : null;
        if (earlier == null) {
            link(member);
        } else {
            earlier.takeValueOf(member);
        }
    }

    /** Must follow the last {@link #add}. */
    void complete(byte[] patch) {
        if (size > FEW) {
            sortAndDropDuplicates(patch);
        }
    }

    /** Returns the member whose key is the given span of {@code text}. */
    @Nullable Member find(byte[] patch, byte[] text, int start, int end) {
        if (byKey != null) {
            return search(byKey, patch, text, start, end);
        }
        Member member = first;
        while (member != null && !member.hasKey(patch, text, start, end)) {
            member = member.next;
        }
        return member;
    }

    private void link(Member member) {
        if (last == null) {
            first = member;
        } else {
            last.next = member;
        }
        last = member;
        size++;
    }

    private void sortAndDropDuplicates(byte[] patch) {
        Member[] members = new Member[size];
        int count = 0;
        for (Member member = first; member != null; member = member.next) {
            members[count++] = member;
        }
        // The sort is stable, so equal keys stay in the order of the text.
        Arrays.sort(members, (a, b) -> a.compareKey(patch, patch, b.keyStart, b.keyEnd));
        size = 0;
        for (Member member : members) {
            if (size > 0
                    && members[size - 1].hasKey(patch, patch, member.keyStart, member.keyEnd)) {
                members[size - 1].takeValueOf(member);
                member.spent = true;
            } else {
                members[size++] = member;
            }
        }
        byKey = members;
    }

    private @Nullable Member search(
            Member[] sorted, byte[] patch, byte[] text, int start, int end) {
        int low = 0;
        int high = size - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = sorted[middle].compareKey(patch, text, start, end);
            if (order == 0) {
                return sorted[middle];
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return null;
    }
}
