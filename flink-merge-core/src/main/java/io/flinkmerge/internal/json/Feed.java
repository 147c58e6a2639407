package io.flinkmerge.internal.json;

import java.io.InputStream;

/** Hands a parser one text after another, masking what the parser would judge wrongly. */
final class Feed extends InputStream {
    private static final byte[] NOTHING = {};

    private byte[] text = NOTHING;
    private int position;
    private int end;
    private boolean plain;
    private boolean ranDry;

    void open(byte[] text, int start, int end) {
        this.text = text;
        this.position = start;
        this.end = end;
        plain = JsonText.isAsciiWithoutEscapes(text, start, end);
        ranDry = false;
    }

    /**
     * Whether the text is ASCII without escapes, which needs no mask and no check of its encoding.
     */
    boolean isPlain() {
        return plain;
    }

    /** Whether the parser asked for more than the text holds. */
    boolean ranDry() {
        return ranDry;
    }

    @Override
    public int read() {
        ranDry = position == end;
        return ranDry ? -1 : mask(text[position++]);
    }

    @Override
    public int read(byte[] target, int offset, int capacity) {
        ranDry = position == end;
        if (ranDry) {
            return -1;
        }
        int count = Math.min(capacity, end - position);
        System.arraycopy(text, position, target, offset, count);
        position += count;
        if (!plain) {
            for (int i = offset; i < offset + count; i++) {
                target[i] = mask(target[i]);
            }
        }
        return count;
    }

    @Override
    public void close() {
        text = NOTHING;
        position = end;
    }

    /**
     * Swaps a byte for one that the grammar allows in just the same places. Jackson's check of
     * UTF-8 is too lax, so it sees only ASCII. And it refuses the escape of a lone surrogate in a
     * key, so it never sees the hexadecimal D with which every surrogate starts.
     */
    private static byte mask(byte next) {
        if (next < 0) {
            return 'x';
        }
        return next == 'D' || next == 'd' ? (byte) 'c' : next;
    }
}
