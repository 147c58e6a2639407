package io.flinkmerge.format.internal.message;

import io.flinkmerge.format.internal.message.FormatSpec.MessageColumn;
import io.flinkmerge.format.internal.value.JsonInput;
import io.flinkmerge.format.internal.value.PathTree;
import io.flinkmerge.format.internal.value.Values;

import com.fasterxml.jackson.core.JsonToken;

import java.util.Optional;

/** Finds the columns' values in a message, by their positions in the row. A tombstone has none. */
interface EnvelopeReader extends JsonInput.Reader<Optional<Values>> {

    /** The reader of messages that are the row itself. */
    static EnvelopeReader none(FormatSpec spec) {
        PathTree tree = new PathTree();
        for (MessageColumn column : spec.columns()) {
            tree.add(column.path(), column.position(), column.reader(column.spelling()));
        }
        int width = spec.rowType().getFieldCount();
        return input -> {
            input.expect(JsonToken.START_OBJECT, "a JSON object");
            return Optional.of(tree.read(input, width));
        };
    }
}
