package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.TreeMerge;

import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.AggregateFunction;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** The function that Flink SQL needs to merge JSON. */
@FunctionHint(output = @DataTypeHint(value = "STRING", bridgedTo = StringData.class))
public final class JsonMergeAggregate
        extends AggregateFunction<StringData, JsonMergeAggregate.Document> {
    private static final long serialVersionUID = 1L;

    /** Stays a tree between calls, so that a mini-batch parses and writes each document once. */
    public static final class Document {
        private byte @Nullable [] text;
        private transient @Nullable ObjectNode tree;

        public byte @Nullable [] getText() {
            if (text == null && tree != null) {
                text = TreeMerge.write(tree);
            }
            return text;
        }

        public void setText(byte @Nullable [] text) {
            this.text = text;
        }

        private void apply(ObjectNode patch) {
            if (tree == null && text != null) {
                tree = TreeMerge.parse(text);
            }
            if (tree == null) {
                tree = patch;
            } else {
                TreeMerge.mergeInto(tree, patch);
            }
            text = null;
        }
    }

    @Override
    public Document createAccumulator() {
        return new Document();
    }

    public void accumulate(
            Document document,
            @DataTypeHint(value = "STRING", bridgedTo = StringData.class)
                    @Nullable StringData patch) {
        if (patch != null) {
            document.apply(TreeMerge.parse(patch.toBytes()));
        }
    }

    @Override
    public @Nullable StringData getValue(Document document) {
        byte[] text = document.getText();
        return text == null ? null : StringData.fromBytes(text);
    }
}
