package io.flinkmerge.internal.strategy;

import org.apache.flink.types.variant.BinaryVariantInternalBuilder;
import org.apache.flink.types.variant.Variant;
import org.apache.flink.types.variant.VariantBuilder;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;

import static io.flinkmerge.rejects.RejectReason.INVALID_JSON;
import static org.assertj.core.api.Assertions.assertThat;

class VariantMergerTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    append      | {'a':{'x':1},'n':1}    | {'a':{'y':[true]},'n':null}   | {'a':{'x':1,'y':[true]},'n':null}
                    override    | {'a':{'x':1},'n':1}    | {'a':{'y':2.5}}               | {'a':{'y':2.5},'n':1}
                    merge-patch | {'a':{'x':1},'n':1}    | {'n':null}                    | {'a':{'x':1}}
                    json-patch  | {'l':[300]}            | [{'op':'test','path':'/l/0','value':300.0},{'op':'add','path':'/l/-','value':2}] | {'l':[300,2]}
                    mongodb     | {'after':'{\\'l\\':[70000,1e-2,2]}'} | {'updateDescription':{'truncatedArrays':[{'field':'l','newSize':2}]}} | {'l':[70000,0.01]}
                    $.l=MERGE_BY(k) | {'l':[{'k':1,'a':1}]} | {'l':[{'k':1,'b':2}]}      | {'l':[{'a':1,'b':2,'k':1}]}
                    """)
    void mergesInEveryMode(String mode, String first, String second, String expected)
            throws Exception {
        MergedValue column = new MergedValue("MERGE_JSON(" + mode + ")", "VARIANT");

        Variant merged = (Variant) column.merge(parse(first)).merge(parse(second)).value();

        assertThat(merged.toJson()).isEqualTo(expected.replace('\'', '"'));
        assertThat(column.reasons()).isEmpty();
    }

    @Test
    void everyValueKeepsItsType() throws Exception {
        VariantBuilder of = Variant.newBuilder();
        List<Variant> values =
                List.of(
                        of.of((byte) 5),
                        of.of((short) 5),
                        of.of(5),
                        of.of(5L),
                        of.of(Long.MIN_VALUE),
                        of.of(1.5f),
                        of.of(1.5),
                        of.of(-0.0),
                        of.of(1e300),
                        of.of(Double.NaN),
                        of.of(new BigDecimal("5")),
                        of.of(new BigDecimal("0.00000001")),
                        of.of("\0ab"),
                        of.of("\"😀\n"),
                        of.of(new byte[] {0, -1}),
                        of.of(LocalDate.EPOCH),
                        of.of(LocalDateTime.of(2024, 5, 1, 12, 0)),
                        of.of(Instant.EPOCH));
        MergedValue column = new MergedValue("MERGE_JSON", "VARIANT");
        for (int i = 0; i < values.size(); i++) {
            column.merge(of.object().add("k" + i, values.get(i)).build());
        }

        for (int i = 0; i < values.size(); i++) {
            Variant kept = ((Variant) column.value()).getField("k" + i);
            assertThat(kept.getType()).isEqualTo(values.get(i).getType());
            assertThat(kept.get()).isEqualTo(values.get(i).get());
        }
    }

    @Test
    void aValueThatIsNoObjectLeavesTheStoredOne() throws Exception {
        MergedValue column = new MergedValue("MERGE_JSON", "VARIANT").merge(parse("{'a':1}"));

        assertThat(column.merge(parse("[1]")).value()).isEqualTo(parse("{'a':1}"));
        assertThat(column.reasons()).containsExactly(INVALID_JSON);
    }

    private static Variant parse(String json) throws IOException {
        return BinaryVariantInternalBuilder.parseJson(json.replace('\'', '"'), false);
    }
}
