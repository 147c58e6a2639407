package io.flinkmerge.table;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.strategy.BadValueException;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.internal.strategy.StrategyCatalog;
import io.flinkmerge.internal.strategy.TextMerge;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.Optional;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/**
 * Merges two JSON texts as a {@code MERGE_JSON} column would, for queries and {@code UPDATE SET}.
 *
 * <pre>{@code
 * CREATE FUNCTION MERGE_JSON AS 'io.flinkmerge.table.MergeJsonFunction';
 * SELECT MERGE_JSON(stored, patch, 'merge-patch') FROM changes;
 * }</pre>
 *
 * <p>A NULL patch gives the stored text, and a NULL stored text counts as no document. Whatever a
 * column would report, such as invalid JSON, makes the call fail.
 */
@PublicEvolving
public final class MergeJsonFunction extends ScalarFunction {

    private static final long serialVersionUID = 1L;

    private static final String NAME = "MERGE_JSON";

    /** What copies and padding may add to a document: the default of {@code merge.max-row-size}. */
    private static final long MAX_GROWTH = 16 << 20;

    private transient @Nullable String currentMode;
    private transient @Nullable TextMerge merge;

    /** Merges in mode {@code append}. */
    public @Nullable String eval(@Nullable String stored, @Nullable String patch) {
        return eval(stored, patch, "");
    }

    /**
     * Merges in the given mode.
     *
     * @param mode what stands between the parentheses of the strategy {@code MERGE_JSON(...)}
     */
    public @Nullable String eval(
            @Nullable String stored, @Nullable String patch, @Nullable String mode) {
        if (patch == null) {
            return stored;
        }
        if (merge == null || !Objects.equals(mode, currentMode)) {
            merge = new TextMerge(strategy(mode), MAX_GROWTH);
            currentMode = mode;
        }
        TextMerge.Result result = merge.apply(stored == null ? null : utf8(stored), utf8(patch));
        BadValueException problem = result.problem();
        if (problem != null) {
            throw new FlinkRuntimeException(
                    NAME
                            + " cannot apply a patch ("
                            + problem.reason()
                            + "): "
                            + problem.getMessage());
        }
        return requireNonNull(result.text()).asText();
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        ArgumentTypeStrategy text = InputTypeStrategies.explicit(DataTypes.STRING());
        return TypeInference.newBuilder()
                .inputTypeStrategy(
                        InputTypeStrategies.or(
                                InputTypeStrategies.sequence(text, text),
                                InputTypeStrategies.sequence(text, text, text)))
                .outputTypeStrategy(MergeJsonFunction::resultType)
                .build();
    }

    /** Refuses a mistaken literal before the job starts. */
    private static Optional<DataType> resultType(CallContext call) {
        if (call.getArgumentDataTypes().size() > 2 && call.isArgumentLiteral(2)) {
            strategy(call.getArgumentValue(2, String.class).orElse(null));
        }
        return Optional.of(DataTypes.STRING());
    }

    private static Strategy strategy(@Nullable String mode) {
        if (mode == null) {
            throw new ValidationException(
                    "The mode of " + NAME + " is NULL. Name a mode, or leave the argument out.");
        }
        return StrategyCatalog.resolve("mode", MergeStrategy.builtIn(NAME, mode), JsonMode.APPEND);
    }

    private static Cell utf8(String text) {
        return Cell.of(text.getBytes(UTF_8));
    }
}
