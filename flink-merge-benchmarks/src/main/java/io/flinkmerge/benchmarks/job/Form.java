package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Fields;
import io.flinkmerge.benchmarks.workload.Workload;
import io.flinkmerge.datastream.Merge;
import io.flinkmerge.spec.MergeSpec;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;

/**
 * The classes in which events enter a job and rows leave it.
 *
 * @param <I> the class of events
 * @param <O> the class of rows
 */
abstract class Form<I, O> implements Serializable {
    private static final long serialVersionUID = 1L;

    final Workload workload;
    final Fields fields;

    Form(Workload workload) {
        this.workload = workload;
        this.fields = new Fields(workload);
    }

    abstract TypeInformation<I> type();

    abstract Merge<I, O> merge(Feature feature);

    /** Converts in the source. That is cheap, since a pooled text is decoded only once. */
    abstract I event(RowData generated);

    abstract long timeOf(I event);

    abstract RowKind kindOf(O row);

    abstract @Nullable Object[] valuesOf(O row);

    /** Reads each field, and returns a number that depends on them. */
    long read(O row) {
        long present = 0;
        for (Object value : valuesOf(row)) {
            present += value == null ? 0 : 1;
        }
        return present;
    }

    final MergeSpec specificationOfRows(Feature feature) {
        return feature.specification(MergeSpec.builder(DataTypes.of(workload.rowType())), workload);
    }

    static long millis(@Nullable Object time) {
        return ((LocalDateTime) Objects.requireNonNull(time))
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli();
    }

    /** Flink's internal rows. */
    static final class OfRowData extends Form<RowData, RowData> {
        private static final long serialVersionUID = 1L;

        OfRowData(Workload workload) {
            super(workload);
        }

        @Override
        TypeInformation<RowData> type() {
            return workload.typeInformation();
        }

        @Override
        Merge<RowData, RowData> merge(Feature feature) {
            return Merge.ofRowData(specificationOfRows(feature));
        }

        @Override
        RowData event(RowData generated) {
            return generated;
        }

        @Override
        long timeOf(RowData event) {
            return Workload.timeOf(event);
        }

        @Override
        RowKind kindOf(RowData row) {
            return row.getRowKind();
        }

        @Override
        @Nullable Object[] valuesOf(RowData row) {
            return fields.valuesOf(row);
        }

        @Override
        long read(RowData row) {
            return fields.read(row);
        }
    }

    /** Positional rows. */
    static final class OfRows extends Form<Row, Row> {
        private static final long serialVersionUID = 1L;

        OfRows(Workload workload) {
            super(workload);
        }

        @Override
        TypeInformation<Row> type() {
            return Types.ROW(fields.valueTypes());
        }

        @Override
        Merge<Row, Row> merge(Feature feature) {
            return Merge.ofRows(specificationOfRows(feature));
        }

        @Override
        Row event(RowData generated) {
            return Row.ofKind(generated.getRowKind(), fields.valuesOf(generated));
        }

        @Override
        long timeOf(Row event) {
            return millis(event.getField(event.getArity() - 1));
        }

        @Override
        RowKind kindOf(Row row) {
            return row.getKind();
        }

        @Override
        @Nullable Object[] valuesOf(Row row) {
            @Nullable Object[] values = new Object[row.getArity()];
            for (int i = 0; i < values.length; i++) {
                values[i] = row.getField(i);
            }
            return values;
        }
    }
}
