package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.table.internal.clause.bind.BoundClause;
import io.flinkmerge.table.internal.clause.bind.OptionBinder;
import io.flinkmerge.table.internal.clause.bind.OverflowChecks;
import io.flinkmerge.table.internal.clause.bind.TargetColumns;
import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.MergeParser;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.InstantiationUtil;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** Evaluates single assignments, as they are after a trip to a task manager. */
class ClauseExpressionsTest {

    private static final ClassLoader LOADER = ClauseExpressionsTest.class.getClassLoader();
    private static final ZoneId ZONE = ZoneId.of("Asia/Tokyo");
    private static final ExpressionCompiler STREAMING = compiler("streaming");
    private static final RowType SOURCE =
            (RowType)
                    type(
                            "ROW<i INT, b BIGINT, tiny TINYINT, nothing INT, d"
                                    + " DECIMAL(38, 0), `day` INT, s STRING, r ROW<x INT>>");
    private static final RowData EVENT =
            GenericRowData.of(
                    Integer.MAX_VALUE,
                    Long.MAX_VALUE,
                    (byte) 100,
                    null,
                    DecimalData.fromBigDecimal(new BigDecimal("9".repeat(38)), 38, 0),
                    3,
                    StringData.fromString("añb"),
                    GenericRowData.of(7));

    private static ExpressionCompiler compiler(String mode) {
        return new ExpressionCompiler(
                Configuration.fromMap(
                        Map.of(
                                "execution.runtime-mode",
                                mode,
                                "table.local-time-zone",
                                ZONE.getId())),
                LOADER);
    }

    private static LogicalType type(String text) {
        return LogicalTypeParser.parse(text, LOADER);
    }

    /** Opens the assignments of one clause, to columns x and y of the given type. */
    private static List<Evaluator> open(
            ExpressionCompiler compiler, String type, String assignments) throws Exception {
        RowType target =
                RowType.of(new LogicalType[] {type(type), type(type)}, new String[] {"x", "y"});
        List<RowType.RowField> fields = new ArrayList<>(SOURCE.getFields());
        fields.addAll(target.getFields());
        RowType schema = new RowType(fields);
        BoundClause clause =
                OptionBinder.bind(
                                compiler.parser(),
                                MergeParser.clauses(
                                        Fragment.of(
                                                "test",
                                                "WHEN MATCHED THEN UPDATE SET " + assignments)),
                                SOURCE,
                                new TargetColumns(
                                        target, Map.of(), List.of(), List.of(), List.of(), false))
                        .get(0);
        CheckedSpec table =
                MergeSpec.builder(DataTypes.of(schema)).primaryKey("i").build().checked();
        ClauseDefinition shipped =
                InstantiationUtil.clone(new ClauseCompiler(compiler, table).compile(clause));
        List<Evaluator> evaluators = new ArrayList<>();
        for (ClauseDefinition.Assignment assignment : shipped.assignments()) {
            evaluators.add(
                    assignment.value().open(schema, new FunctionContext(null, LOADER, null)));
        }
        return evaluators;
    }

    private static @Nullable Object assign(String type, String value) throws Exception {
        Object internal = open(STREAMING, type, "x = " + value).get(0).evaluate(EVENT, null);
        DataStructureConverter<Object, Object> converter =
                DataStructureConverters.getConverter(DataTypes.of(type(type)));
        converter.open(LOADER);
        Object external = converter.toExternalOrNull(internal);
        return external instanceof Object[] array ? Arrays.asList(array) : external;
    }

    @ParameterizedTest(name = "{1} as {0} is {2}")
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            textBlock =
                    """
                    INT; 2.5; 3
                    INT; -2.5; -3
                    INT; 2.5E0; 3
                    INT; s.b - 9223372036854775800; 7
                    INT; NULL; null
                    INT; s.nothing + 1; null
                    INT; s.r.x + r.x; 14
                    INT; `day` * 2; 6
                    INT; s.i - 1 + 1; 2147483647
                    INT; CASE WHEN`s`.`day`IS NULL OR NOW()IS NULL THEN(1)+(2)ELSE(3)*(4)END; 12
                    INT; -s.i - 1; -2147483648
                    INT; 7 / 2 * 2 + 10 % 4; 8
                    INT; CASE WHEN s.i < 0 THEN s.i + 1 ELSE -1 END; -1
                    BIGINT; CAST(s.i AS BIGINT) + s.i; 4294967294
                    BIGINT; -s.b - 1; -9223372036854775808
                    BIGINT; s.b - 1 + 1; 9223372036854775807
                    DECIMAL(10, 2); 7.255; 7.26
                    DECIMAL(10, 2); 2.675E0; 2.68
                    DECIMAL(10, 2); s.`day`; 3.00
                    DECIMAL(38, 0); s.d - 1 + s.nothing; null
                    DOUBLE; 1.5; 1.5
                    VARCHAR(3); s; añb
                    VARCHAR(4); SUBSTRING(s.s FROM 1 + 1 FOR s.`day` - 2) || '+1'; ñ+1
                    VARCHAR(10); s.i; 2147483647
                    CHAR(4); s.s; "añb "
                    BOOLEAN; s.`day` BETWEEN 1 AND 1 + 2 AND NOT (s.`day` + 1) * 2 IN (7, 9); true
                    TIMESTAMP(0); TIMESTAMP '2024-12-31 23:59:59.5'; 2025-01-01T00:00
                    TIMESTAMP(3); TIMESTAMP '1969-01-01 00:00:00.12349'; 1969-01-01T00:00:00.123
                    TIMESTAMP(1); '2024-01-01 00:00:00.25'; 2024-01-01T00:00:00.300
                    TIMESTAMP(3); DATE '2024-01-01' + interval '1' day * `day`; 2024-01-04T00:00
                    TIMESTAMP_LTZ(3); TIMESTAMP '2024-01-01 09:00:00'; 2024-01-01T00:00:00Z
                    DATE; '2024-02-29'; 2024-02-29
                    ARRAY<INT>; ARRAY[1.5, 2.4]; [2, 2]
                    ARRAY<VARCHAR(2)>; ARRAY[1, 22]; [1, 22]
                    MAP<STRING, BIGINT>; MAP['a', s.i]; {a=2147483647}
                    ROW<a BIGINT, b STRING>; ROW(1, s.s); +I[1, añb]
                    """)
    void aValueIsTakenToItsColumnsType(String type, String value, String expected)
            throws Exception {
        assertThat(String.valueOf(assign(type, value))).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{1} as {0}: {2}")
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            textBlock =
                    """
                    INT; s.b; out of range for INT
                    INT; 2147483647.5; out of range for INT
                    TINYINT; 128; out of range for TINYINT
                    BIGINT; s.d; out of range for BIGINT
                    BIGINT; SQRT(-1); out of range for BIGINT
                    FLOAT; 1E300; out of range for FLOAT
                    DECIMAL(4, 2); 99.995; out of range for DECIMAL(4, 2)
                    VARCHAR(2); s.s; too long for VARCHAR(2)
                    VARCHAR(9); s.i; too long for VARCHAR(9)
                    VARBINARY(1); X'0102'; too long for VARBINARY(1)
                    ARRAY<INT>; ARRAY[s.b]; out of range for INT
                    INT NOT NULL; s.nothing; is NULL
                    INT; 1 / (s.`day` - 3); / by zero
                    INT; s.i + 1; numeric overflow
                    INT; -s.i - 2; numeric overflow
                    INT; s.tiny + s.tiny; numeric overflow
                    INT; s.i * s.i * s.i * s.i * s.i; numeric overflow
                    INT; COALESCE(s.nothing, (s.i /* + */ + 1) / 2); numeric overflow
                    BIGINT; s.i + s.i + CAST(0 AS BIGINT); numeric overflow
                    BIGINT; s.b + 1; numeric overflow
                    BIGINT; s.b / 2 * 3; numeric overflow
                    BOOLEAN; s.i > 0 AND (s.i + 1) < 0; numeric overflow
                    DECIMAL(38, 0); s.d + s.d; numeric overflow
                    """)
    void aValueIsNeverWrappedOrCut(String type, String value, String message) {
        assertThatThrownBy(() -> assign(type, value))
                .isNotInstanceOf(ValidationException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CURRENT_TIMESTAMP",
                "current_timestamp",
                "NOW()",
                "CURRENT_ROW_TIMESTAMP()",
                "PROCTIME()",
                "LOCALTIMESTAMP"
            })
    void timeFunctionsGiveTheRealTime(String function) throws Exception {
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());

        Instant value = (Instant) assign("TIMESTAMP_LTZ(3)", function);

        assertThat(value).isBetween(before, Instant.now());
    }

    @Test
    void theCurrentDateAndTimeAreThoseOfTheTimeZone() throws Exception {
        String agree =
                "CURRENT_DATE = CAST(LOCALTIMESTAMP AS DATE) AND HOUR(CURRENT_TIME) ="
                        + " HOUR(LOCALTIMESTAMP) AND LOCALTIME = CURRENT_TIME";
        LocalDateTime before = LocalDateTime.now(ZONE).withNano(0);

        assertThat(assign("BOOLEAN", agree)).isEqualTo(true);
        assertThat((LocalDateTime) assign("TIMESTAMP(3)", "LOCALTIMESTAMP"))
                .isBetween(before, LocalDateTime.now(ZONE));
    }

    @Test
    void onAStreamTheColumnsOfARowShareOneTimeAndTheNextRowGetsALaterOne() throws Exception {
        List<Evaluator> columns = open(STREAMING, "TIMESTAMP_LTZ(3)", "x = NOW(), y = NOW()");

        Object first = columns.get(0).evaluate(EVENT, null);
        Thread.sleep(5);

        assertThat(columns.get(1).evaluate(EVENT, null)).isEqualTo(first);
        assertThat(columns.get(0).evaluate(EVENT, null)).isNotEqualTo(first);
    }

    @Test
    void inBatchModeEveryRowGetsTheTimeAtWhichTheStatementBegan() throws Exception {
        long before = System.currentTimeMillis();
        Evaluator now = open(compiler("batch"), "TIMESTAMP_LTZ(3)", "x = NOW()").get(0);

        TimestampData first = (TimestampData) now.evaluate(EVENT, null);
        Thread.sleep(5);

        assertThat(first.getMillisecond()).isBetween(before, System.currentTimeMillis());
        assertThat(now.evaluate(EVENT, null)).isEqualTo(first);
    }

    @Test
    void aLongSumIsCheckedOnce() throws Exception {
        assertThat(assign("INT", "s.`day`" + " + s.`day`".repeat(39))).isEqualTo(120);
        assertThat(OverflowChecks.add("a" + " + a".repeat(39), sql -> Optional.of(new IntType())))
                .containsOnlyOnce("CASE");
    }
}
