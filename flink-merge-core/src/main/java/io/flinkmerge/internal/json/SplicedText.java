package io.flinkmerge.internal.json;

/**
 * The text that a splice writes. Long runs of the stored document are only noted, and copied once,
 * straight to where the result goes. An instance reuses its buffers.
 */
final class SplicedText {

    private static final int LONG_RUN = 256;
    private static final int INTS_PER_RUN = 3;

    private byte[] stored = {};
    private byte[] bytes = {};
    private int written;

    /** For each long run: where it belongs among the bytes, and its start and length. */
    private int[] runs = {};

    private int runInts;
    private int runBytes;

    void reset(byte[] document, int maxLength) {
        stored = document;
        if (!Buffers.suits(bytes.length, maxLength)) {
            bytes = Buffers.fit(bytes, maxLength);
            runs = new int[bytes.length / LONG_RUN * INTS_PER_RUN];
        }
        written = 0;
        runInts = 0;
        runBytes = 0;
    }

    int length() {
        return written + runBytes;
    }

    byte last() {
        return bytes[written - 1];
    }

    void dropLast() {
        written--;
    }

    void append(char next) {
        bytes[written++] = (byte) next;
    }

    void append(byte[] source, int start, int end) {
        System.arraycopy(source, start, bytes, written, end - start);
        written += end - start;
    }

    void appendStored(int start, int end) {
        if (end - start < LONG_RUN) {
            append(stored, start, end);
            return;
        }
        // Two bytes stay at hand, for a look at the last one even after a comma has been dropped.
        int length = end - start - 2;
        runs[runInts++] = written;
        runs[runInts++] = start;
        runs[runInts++] = length;
        runBytes += length;
        append(stored, start + length, end);
    }

    void copyTo(byte[] target, int offset) {
        int position = offset;
        int copied = 0;
        for (int run = 0; run < runInts; run += INTS_PER_RUN) {
            System.arraycopy(bytes, copied, target, position, runs[run] - copied);
            position += runs[run] - copied;
            copied = runs[run];
            System.arraycopy(stored, runs[run + 1], target, position, runs[run + 2]);
            position += runs[run + 2];
        }
        System.arraycopy(bytes, copied, target, position, written - copied);
    }

    /** An array that holds the text from offset 0. */
    byte[] joined() {
        if (runInts == 0) {
            return bytes;
        }
        byte[] text = new byte[length()];
        copyTo(text, 0);
        return text;
    }
}
