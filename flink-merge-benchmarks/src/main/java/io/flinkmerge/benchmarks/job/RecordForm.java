package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Workload;
import io.flinkmerge.datastream.Merge;
import io.flinkmerge.spec.MergeSpec;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Records, for the workloads that have one. */
public final class RecordForm<T> extends Form<T, Tuple2<RowKind, T>> {
    private static final long serialVersionUID = 1L;

    /** A row of {@link Workload#PROFILE}. */
    public record Profile(
            Long id,
            String attributes,
            String name,
            Long score,
            @DataTypeHint("TIMESTAMP(3)") LocalDateTime ts) {}

    /** A row of {@link Workload#WIDE}. */
    public record Wide(
            Long id,
            Long c0,
            String c1,
            Long c2,
            String c3,
            Long c4,
            String c5,
            Long c6,
            String c7,
            Long c8,
            String c9,
            Long c10,
            String c11,
            Long c12,
            String c13,
            Long c14,
            String c15,
            Long c16,
            String c17,
            Long c18,
            String c19,
            Long c20,
            String c21,
            Long c22,
            String c23,
            Long c24,
            String c25,
            Long c26,
            String c27,
            Long c28,
            String c29,
            Long c30,
            String c31,
            @DataTypeHint("TIMESTAMP(3)") LocalDateTime ts) {}

    /** A row of a workload with eight values. */
    public record Narrow(
            Long id,
            Long c0,
            String c1,
            Long c2,
            String c3,
            Long c4,
            String c5,
            Long c6,
            String c7,
            @DataTypeHint("TIMESTAMP(3)") LocalDateTime ts) {}

    /** A row of {@link Workload.Kind#LISTS}. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Items(Long id, Long[] items, @DataTypeHint("TIMESTAMP(3)") LocalDateTime ts) {}

    private final Class<T> type;
    private transient Constructor<?> constructor;
    private transient Method[] accessors;

    private RecordForm(Workload workload, Class<T> type) {
        super(workload);
        this.type = type;
        constructor = type.getConstructors()[0];
        accessors =
                Stream.of(type.getRecordComponents())
                        .map(RecordComponent::getAccessor)
                        .toArray(Method[]::new);
    }

    static RecordForm<?> of(Workload workload) {
        List<String> columns = workload.columns().stream().map(Column::name).toList();
        Class<?> type =
                Stream.of(Profile.class, Wide.class, Narrow.class, Items.class)
                        .filter(each -> componentsOf(each).equals(columns))
                        .findAny()
                        .orElseThrow();
        return new RecordForm<>(workload, type);
    }

    private static List<String> componentsOf(Class<?> type) {
        return Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList();
    }

    @Override
    TypeInformation<T> type() {
        Map<String, TypeInformation<?>> components = new HashMap<>();
        TypeInformation<?>[] types = fields.valueTypes();
        for (int i = 0; i < types.length; i++) {
            components.put(accessors[i].getName(), types[i]);
        }
        return Types.POJO(type, components);
    }

    @Override
    Merge<T, Tuple2<RowKind, T>> merge(Feature feature) {
        return Merge.ofObjects(feature.specification(MergeSpec.builder(type), workload), type);
    }

    @Override
    T event(RowData generated) {
        try {
            return type.cast(constructor.newInstance(fields.valuesOf(generated)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName(), e);
        }
    }

    @Override
    long timeOf(T event) {
        return millis(component(event, accessors.length - 1));
    }

    @Override
    RowKind kindOf(Tuple2<RowKind, T> row) {
        return row.f0;
    }

    @Override
    @Nullable Object[] valuesOf(Tuple2<RowKind, T> row) {
        @Nullable Object[] values = new Object[accessors.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = component(row.f1, i);
        }
        return values;
    }

    private @Nullable Object component(T record, int index) {
        try {
            return accessors[index].invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName(), e);
        }
    }

    private Object readResolve() {
        return new RecordForm<>(workload, type);
    }
}
