package io.flinkmerge.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Gives the same texts to a {@link JsonMerger} and a {@link TreeMerger}, and compares each step.
 */
final class TreeComparison {
    private final Mode mode;
    private final JsonMerger merger;
    private ObjectNode tree = JsonNodeFactory.instance.objectNode();
    private @Nullable Stored stored;

    TreeComparison(Mode mode) {
        this.mode = mode;
        this.merger =
                switch (mode) {
                    case APPEND -> JsonMerger.append();
                    case OVERRIDE -> JsonMerger.override();
                    case MERGE_PATCH -> JsonMerger.mergePatch();
                };
    }

    void load(byte[] text) {
        Optional<ObjectNode> parsed = TreeMerger.parse(text);
        assertThat(Stored.load(merger, text)).as("accepted").isEqualTo(parsed.isPresent());
        if (parsed.isPresent()) {
            tree = parsed.get();
            stored = checkedResult();
        }
    }

    void apply(byte[] patch) {
        Optional<ObjectNode> parsed = TreeMerger.parse(patch);
        boolean accepted =
                stored == null ? Stored.start(merger, patch) : stored.merge(merger, patch);
        assertThat(accepted).as("accepted").isEqualTo(parsed.isPresent());
        if (!accepted) {
            assertThat(merger.problem()).matches("[\\w -]+ at byte \\d+");
            return;
        }
        TreeMerger.merge(mode, tree, parsed.get());
        stored = checkedResult();

        assertThat(stored.merge(merger, patch)).isTrue();
        assertResultIs(stored, "applying a patch twice changes nothing");
    }

    private Stored checkedResult() {
        Stored result = Stored.resultOf(merger);
        ObjectNode reparsed = TreeMerger.parse(result.document()).orElseThrow();
        assertThat(inOrder(reparsed, new ArrayList<>()))
                .isEqualTo(inOrder(tree, new ArrayList<>()));

        assertThat(Stored.load(merger, result.document())).isTrue();
        assertResultIs(result, "a result is in normal form and determines its index");
        return result;
    }

    private void assertResultIs(Stored expected, String rule) {
        Stored actual = Stored.resultOf(merger);
        assertThat(actual.text()).as(rule).isEqualTo(expected.text());
        assertThat(actual.index()).as(rule).isEqualTo(expected.index());
    }

    /** Flattens a tree, because equal trees may still differ in the order of their keys. */
    private static List<Object> inOrder(JsonNode node, List<Object> parts) {
        parts.add(node.isContainerNode() ? node.getNodeType() + " of " + node.size() : node);
        node.fieldNames().forEachRemaining(parts::add);
        for (JsonNode child : node) {
            inOrder(child, parts);
        }
        return parts;
    }
}
