package io.flinkmerge.format.internal.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A stretch of a message's bytes, which can be read as often as needed. */
public final class JsonSpan {

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** Jackson's advice on its own settings, and its positions in an unnamed source. */
    private static final Pattern PARSER_ADVICE =
            Pattern.compile(": enable `.*| \\((for \\w+ starting|not recognized).*|, from `[^`]*`");

    private final byte[] bytes;
    private final int start;
    private final int end;

    private JsonSpan(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    public static JsonSpan withoutByteOrderMark(byte[] message) {
        int mark = BYTE_ORDER_MARK.length;
        boolean marked =
                message.length >= mark && Arrays.equals(message, 0, mark, BYTE_ORDER_MARK, 0, mark);
        return new JsonSpan(message, marked ? mark : 0, message.length);
    }

    public int length() {
        return end - start;
    }

    /** Reads a whole message, which must be one JSON value. A blank one gives nothing. */
    public <T> Optional<T> readMessage(JsonInput.Reader<Optional<T>> reader) throws IOException {
        try (JsonParser parser = JsonInput.PARSERS.createParser(bytes, start, length())) {
            if (parser.nextToken() == null) {
                return Optional.empty();
            }
            Optional<T> result = reader.read(new JsonInput(this, parser));
            if (parser.nextToken() != null) {
                throw new UnreadableException(
                        "More follows the first JSON value. In a file, end each with LF or CRLF");
            }
            return result;
        } catch (JsonProcessingException e) {
            throw new UnreadableException(explain(e));
        }
    }

    /** Reads the value with which this span starts. */
    public <T> T read(JsonInput.Reader<T> reader) throws IOException {
        try (JsonParser parser = JsonInput.PARSERS.createParser(bytes, start, length())) {
            parser.nextToken();
            return reader.read(new JsonInput(this, parser));
        }
    }

    public byte[] toBytes() {
        return Arrays.copyOfRange(bytes, start, end);
    }

    /** The text, with an ellipsis if it has more than so many bytes. */
    public String excerpt(int maxBytes) {
        String text = new String(bytes, start, Math.min(length(), maxBytes), UTF_8);
        return length() > maxBytes ? text + "..." : text;
    }

    public boolean startsWithIgnoringBlanks(byte[] json) {
        int at = start;
        for (byte expected : json) {
            if (Character.isWhitespace(expected)) {
                continue;
            }
            while (at < end && Character.isWhitespace(bytes[at])) {
                at++;
            }
            if (at == end || bytes[at++] != expected) {
                return false;
            }
        }
        return true;
    }

    JsonSpan slice(int from, int to) {
        return new JsonSpan(bytes, start + from, start + to);
    }

    private String explain(JsonProcessingException e) {
        if (bytes[start] == (byte) 0xFF || bytes[start] == (byte) 0xFE) {
            return "The text is in UTF-16. Save it as UTF-8";
        }
        if (e instanceof JsonEOFException
                || e.getOriginalMessage().startsWith("Unexpected end-of-input")) {
            return "The JSON ends too early. In a file, each object must be on one line";
        }
        String problem = PARSER_ADVICE.matcher(e.getOriginalMessage()).replaceAll("");
        return (e instanceof StreamConstraintsException ? "Past a limit: " : "Invalid JSON: ")
                + problem;
    }
}
