package io.flinkmerge.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/**
 * Decides whether bytes are exactly one JSON object in UTF-8.
 *
 * <p>Jackson checks the grammar and the JDK checks the encoding. Jackson's own byte parser would
 * guess the encoding, accept overlong sequences and collect every key in a symbol table, so its
 * character parser is given one character for each byte instead.
 */
final class ObjectValidator {
    private static final int MAX_DEPTH = 1_000;

    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxNestingDepth(MAX_DEPTH)
                                    .maxNameLength(Integer.MAX_VALUE)
                                    .maxNumberLength(Integer.MAX_VALUE)
                                    .maxStringLength(Integer.MAX_VALUE)
                                    .maxDocumentLength(-1)
                                    .maxTokenCount(-1)
                                    .build())
                    .build();

    private final Feed feed = new Feed();
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1024);

    /**
     * Reads successive texts as one stream of objects, which spares setting up a parser for each.
     */
    private @Nullable JsonParser parser;

    private String problem = "";

    boolean accepts(byte[] text, int offset, int length) {
        int end = offset + length;
        int start = JsonText.contentStart(text, offset, end);
        while (end > start && JsonText.isWhiteSpace(text[end - 1])) {
            end--;
        }
        if (start == end || text[start] != '{') {
            return refuse("no JSON object starts", start - offset);
        }
        feed.open(text, start, end);
        boolean wellFormed = isWellFormed(start - offset, end - start);
        feed.close();
        if (!wellFormed || length > Buffers.RETAINED_LENGTH) {
            // The parser is stuck inside the text, or may have grown its buffers for it.
            parser = null;
        }
        return wellFormed && (feed.sawOnlyAscii() || isUtf8(text, offset, length));
    }

    String problem() {
        return problem;
    }

    private boolean isWellFormed(int position, int length) {
        try {
            if (parser == null) {
                parser = JSON.createParser(feed);
            }
            return readsOneObject(parser, position, length);
        } catch (IOException e) {
            throw new IllegalStateException("Could not set up a JSON parser.", e);
        }
    }

    private boolean readsOneObject(JsonParser parser, int position, int length) {
        long origin = charactersRead(parser);
        String cause;
        try {
            parser.nextToken();
            parser.skipChildren();
            if (charactersRead(parser) - origin == length) {
                return true;
            }
            cause = "text follows the object";
        } catch (StreamConstraintsException e) {
            cause = "nesting exceeds " + MAX_DEPTH + " levels";
        } catch (IOException e) {
            // Jackson's message quotes the text, which must stay out of logs.
            cause = feed.ranDry() ? "the object is cut off" : "malformed JSON";
        }
        return refuse(cause, position + Math.min(length, charactersRead(parser) - origin));
    }

    private static long charactersRead(JsonParser parser) {
        return parser.currentLocation().getCharOffset();
    }

    private boolean isUtf8(byte[] text, int offset, int length) {
        ByteBuffer bytes = ByteBuffer.wrap(text, offset, length);
        utf8.reset();
        CoderResult result;
        do {
            result = utf8.decode(bytes, decoded.clear(), true);
        } while (result.isOverflow());
        return !result.isError() || refuse("invalid UTF-8", bytes.position() - offset);
    }

    private boolean refuse(String cause, long position) {
        problem = cause + " at byte " + position;
        return false;
    }

    /** Hands out one text at a time, each byte as a character. */
    private static final class Feed extends Reader {
        private static final byte[] NOTHING = {};
        private static final char[] CHARACTERS = new char[256];

        static {
            for (char next = 0; next < CHARACTERS.length; next++) {
                CHARACTERS[next] = next;
            }
            // Jackson refuses the escape of a lone surrogate in a key, though the grammar allows
            // it.
            // Every surrogate's number starts with a D, and a C is valid exactly where a D is.
            CHARACTERS['D'] = 'C';
            CHARACTERS['d'] = 'c';
        }

        private byte[] text = NOTHING;
        private int position;
        private int end;
        private int bitsSeen;
        private boolean ranDry;

        void open(byte[] text, int start, int end) {
            this.text = text;
            this.position = start;
            this.end = end;
            bitsSeen = 0;
            ranDry = false;
        }

        boolean sawOnlyAscii() {
            return bitsSeen >= 0;
        }

        boolean ranDry() {
            return ranDry;
        }

        @Override
        public int read(char[] target, int offset, int capacity) {
            if (position == end) {
                ranDry = true;
                return -1;
            }
            int count = Math.min(capacity, end - position);
            int bits = 0;
            for (int i = 0; i < count; i++) {
                byte next = text[position + i];
                bits |= next;
                target[offset + i] = CHARACTERS[next & 0xFF];
            }
            bitsSeen |= bits;
            position += count;
            return count;
        }

        @Override
        public void close() {
            text = NOTHING;
            position = end;
        }
    }
}
