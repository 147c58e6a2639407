package io.flinkmerge.internal.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Finds the bounds of tokens. Except where an end is passed, the text must be valid JSON. */
public final class JsonText {
    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private JsonText() {}

    /**
     * Whether a text is one JSON value, without a byte order mark. Empty if it is nested too deeply
     * to tell.
     */
    public static Optional<Boolean> isValue(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        JsonGrammar grammar = new JsonGrammar("the value");
        try {
            grammar.finish(grammar.value(grammar.begin(bytes, 0, bytes.length), 0), bytes, 0);
            return Optional.of(!text.startsWith("\uFEFF"));
        } catch (JsonException e) {
            return grammar.wasTooDeep() ? Optional.empty() : Optional.of(false);
        }
    }

    /** Returns the first position after a byte order mark and white space, or else the end. */
    static int contentStart(byte[] text, int start, int end) {
        boolean byteOrderMark =
                end - start >= 3
                        && text[start] == (byte) 0xEF
                        && text[start + 1] == (byte) 0xBB
                        && text[start + 2] == (byte) 0xBF;
        int position = byteOrderMark ? start + 3 : start;
        while (position < end && isWhiteSpace(text[position])) {
            position++;
        }
        return position;
    }

    static boolean isWhiteSpace(byte next) {
        return next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t');
    }

    static boolean opensContainer(byte first) {
        return first == '{' || first == '[';
    }

    static boolean closesContainer(byte last) {
        return last == '}' || last == ']';
    }

    /** Returns the position after a value that an object or an array holds. */
    public static int valueEnd(byte[] text, int start) {
        if (!opensContainer(text[start])) {
            return scalarEnd(text, start);
        }
        int position = start;
        int depth = 0;
        do {
            depth += depthChange(text[position]);
            position = next(text, position);
        } while (depth > 0);
        return position;
    }

    /** Returns how deep the containers in a span of whole values are nested. */
    static int height(byte[] text, int start, int end) {
        int height = 0;
        int depth = 0;
        for (int position = start; position < end; position = next(text, position)) {
            depth += depthChange(text[position]);
            height = Math.max(height, depth);
        }
        return height;
    }

    /** Steps over a whole string, or else over one byte. */
    static int next(byte[] text, int position) {
        return text[position] == '"' ? stringEnd(text, position) : position + 1;
    }

    private static int depthChange(byte next) {
        return opensContainer(next) ? 1 : closesContainer(next) ? -1 : 0;
    }

    /** Closes up the white space in a span, and returns where it now ends. */
    static int compact(byte[] text, int start, int end) {
        int written = start;
        int copied = start;
        for (int position = start; position < end; position = next(text, position)) {
            if (isWhiteSpace(text[position])) {
                System.arraycopy(text, copied, text, written, position - copied);
                written += position - copied;
                copied = position + 1;
            }
        }
        System.arraycopy(text, copied, text, written, end - copied);
        return written + end - copied;
    }

    /** Returns the position after a string, number, boolean or null that a container holds. */
    public static int scalarEnd(byte[] text, int start) {
        if (text[start] == '"') {
            return stringEnd(text, start);
        }
        int position = start + 1;
        while (text[position] != ',' && !closesContainer(text[position]) && text[position] > ' ') {
            position++;
        }
        return position;
    }

    /** Returns the position after the closing quote, given that of the opening one. */
    public static int stringEnd(byte[] text, int start) {
        int position = nextQuoteOrBackslash(text, start + 1);
        while (text[position] == '\\') {
            position = nextQuoteOrBackslash(text, position + 2);
        }
        return position + 1;
    }

    static int nextQuoteOrBackslash(byte[] text, int start) {
        int position = start;
        for (; position <= text.length - Long.BYTES; position += Long.BYTES) {
            long word = (long) WORDS.get(text, position);
            long found = mark(word, '"') | mark(word, '\\');
            if (found != 0) {
                return position + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        while (text[position] != '"' && text[position] != '\\') {
            position++;
        }
        return position;
    }

    /**
     * Steps up to a quote, a backslash or a control character. A word of zeros must follow the
     * text.
     */
    static int plainEnd(byte[] text, int start) {
        for (int position = start; ; position += Long.BYTES) {
            long word = (long) WORDS.get(text, position);
            long control = (word - LOW_BITS * ' ') & ~word & HIGH_BITS;
            long found = control | mark(word, '"') | mark(word, '\\');
            if (found != 0) {
                return position + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    /** A word of zeros must follow the text. */
    static boolean isAscii(byte[] text, int length) {
        long all = 0;
        for (int position = 0; position < length; position += Long.BYTES) {
            all |= (long) WORDS.get(text, position);
        }
        return (all & HIGH_BITS) == 0;
    }

    /** Reads eight bytes, of which those from the end on count as zero. */
    static long word(byte[] text, int start, int end) {
        if (start <= text.length - Long.BYTES) {
            long word = (long) WORDS.get(text, start);
            return end - start >= Long.BYTES
                    ? word
                    : word & ((1L << (Byte.SIZE * (end - start))) - 1);
        }
        long word = 0;
        for (int position = end - 1; position >= start; position--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(text[position]);
        }
        return word;
    }

    static void clearWord(byte[] text, int start) {
        WORDS.set(text, start, 0L);
    }

    /**
     * Compares two spans. Most keys fit a word or two, where a library call costs more than this.
     */
    static boolean equal(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
        if (length > 2 * Long.BYTES
                || leftStart > left.length - Long.BYTES
                || rightStart > right.length - Long.BYTES) {
            return Arrays.equals(
                    left, leftStart, leftStart + length, right, rightStart, rightStart + length);
        }
        long head = (long) WORDS.get(left, leftStart) ^ (long) WORDS.get(right, rightStart);
        int tail = length - Long.BYTES;
        if (tail <= 0) {
            return head << (Byte.SIZE * -tail) == 0;
        }
        return head == 0
                && (long) WORDS.get(left, leftStart + tail)
                        == (long) WORDS.get(right, rightStart + tail);
    }

    /**
     * The first position at which two bytes stand side by side, or else one of the last eight
     * before the end.
     */
    static int nextPair(byte[] text, int start, int end, byte first, byte second) {
        long firsts = LOW_BITS * Byte.toUnsignedLong(first);
        long seconds = LOW_BITS * Byte.toUnsignedLong(second);
        int position = start;
        for (; position < end - Long.BYTES; position += Long.BYTES) {
            long differences =
                    ((long) WORDS.get(text, position) ^ firsts)
                            | ((long) WORDS.get(text, position + 1) ^ seconds);
            long found = mark(differences, '\0');
            if (found != 0) {
                return position + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        return position;
    }

    /** Sets the high bit of the first byte that equals the character, and of none before it. */
    private static long mark(long word, char character) {
        long zeroWhereEqual = word ^ (LOW_BITS * character);
        return (zeroWhereEqual - LOW_BITS) & ~zeroWhereEqual & HIGH_BITS;
    }
}
