package io.flinkmerge.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The plain way to merge, on Jackson trees. It shares no code with the merger that it checks. */
final class TreeMerger {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:u([dD][89a-fA-F]\\p{XDigit}{2})|.)");
    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxNestingDepth(1_000)
                                    .maxNumberLength(Integer.MAX_VALUE)
                                    .build())
                    .build();

    private TreeMerger() {}

    /** Returns the object that the text is, with its numbers as they are spelled. */
    static Optional<ObjectNode> parse(byte[] text) {
        try (JsonParser parser = JSON.createParser(decode(text))) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            ObjectNode object = (ObjectNode) read(parser);
            return parser.nextToken() == null ? Optional.of(object) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static ObjectNode merge(Mode mode, ObjectNode target, ObjectNode patch) {
        for (Map.Entry<String, JsonNode> member : patch.properties()) {
            String key = member.getKey();
            if (mode == Mode.MERGE_PATCH && member.getValue().isNull()) {
                target.remove(key);
            } else if (mode != Mode.OVERRIDE && member.getValue() instanceof ObjectNode nested) {
                ObjectNode base =
                        target.get(key) instanceof ObjectNode old ? old : NODES.objectNode();
                target.set(key, merge(mode, base, nested));
            } else {
                target.set(key, member.getValue());
            }
        }
        return target;
    }

    private static String decode(byte[] text) throws IOException {
        String decoded =
                StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString();
        String content = decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
        return ESCAPE.matcher(content).replaceAll(TreeMerger::unescapeSurrogate);
    }

    /** Jackson takes a lone surrogate in a key only as a character. */
    private static String unescapeSurrogate(MatchResult escape) {
        String hex = escape.group(1);
        return Matcher.quoteReplacement(
                hex == null ? escape.group() : String.valueOf((char) Integer.parseInt(hex, 16)));
    }

    private static JsonNode read(JsonParser parser) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT:
                ObjectNode object = NODES.objectNode();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = parser.currentName();
                    parser.nextToken();
                    object.set(key, read(parser));
                }
                return object;
            case START_ARRAY:
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser));
                }
                return array;
            case VALUE_STRING:
                return NODES.textNode(parser.getText());
            case VALUE_NULL:
                return NODES.nullNode();
            default:
                return NODES.pojoNode(parser.getText());
        }
    }
}
