package io.flinkmerge.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/**
 * Decides whether bytes are exactly one JSON object in UTF-8.
 *
 * <p>Jackson checks the grammar and the JDK checks the encoding. One parser reads successive texts
 * as a stream of objects, which spares setting it up and lets it recognise keys that it has seen.
 * It is dropped after a fixed number of bytes, with its buffers and its table of keys, so that
 * neither huge texts nor colliding keys can weigh on it. It is never closed, as that would hand its
 * keys on to the shared factory.
 */
final class ObjectValidator {
    private static final int MAX_DEPTH = 1_000;

    private static final int BYTES_PER_PARSER = 64 * 1024;

    private static final JsonFactory SHORT_TEXTS = factory().build();
    private static final JsonFactory LONG_TEXTS =
            factory().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

    private final Feed feed = new Feed();
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1024);

    private @Nullable JsonParser parser;
    private int bytesLeftForParser;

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
        if (!wellFormed || bytesLeftForParser < 0) {
            parser = null;
        }
        return wellFormed && (feed.isPlain() || isUtf8(text, offset, length));
    }

    String problem() {
        return problem;
    }

    private boolean isWellFormed(int position, int length) {
        try {
            if (parser == null || length > bytesLeftForParser) {
                parser = (length > BYTES_PER_PARSER ? LONG_TEXTS : SHORT_TEXTS).createParser(feed);
                bytesLeftForParser = BYTES_PER_PARSER;
            }
            bytesLeftForParser -= length;
            return readsOneObject(parser, position, length);
        } catch (IOException e) {
            throw new IllegalStateException("Could not set up a JSON parser.", e);
        }
    }

    private boolean readsOneObject(JsonParser parser, int position, int length) {
        long origin = bytesRead(parser);
        String cause;
        try {
            parser.nextToken();
            parser.skipChildren();
            if (bytesRead(parser) - origin == length) {
                return true;
            }
            cause = "text follows the object";
        } catch (StreamConstraintsException e) {
            cause = "nesting exceeds " + MAX_DEPTH + " levels";
        } catch (IOException e) {
            // Jackson's message quotes the text, which must stay out of logs.
            cause = feed.ranDry() ? "the object is cut off" : "malformed JSON";
        }
        return refuse(cause, position + Math.min(length, bytesRead(parser) - origin));
    }

    private static long bytesRead(JsonParser parser) {
        // A parser counts either bytes or characters, and those of the feed are the same.
        JsonLocation location = parser.currentLocation();
        return Math.max(location.getByteOffset(), location.getCharOffset());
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

    private static JsonFactoryBuilder factory() {
        return new JsonFactoryBuilder()
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
                .streamReadConstraints(
                        StreamReadConstraints.builder()
                                .maxNestingDepth(MAX_DEPTH)
                                .maxNameLength(Integer.MAX_VALUE)
                                .maxNumberLength(Integer.MAX_VALUE)
                                .maxStringLength(Integer.MAX_VALUE)
                                .maxDocumentLength(-1)
                                .maxTokenCount(-1)
                                .build());
    }
}
