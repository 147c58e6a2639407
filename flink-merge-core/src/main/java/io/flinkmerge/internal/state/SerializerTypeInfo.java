package io.flinkmerge.internal.state;

import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

import org.jspecify.annotations.Nullable;

/** Tells Flink to use one of our serializers for a stream or its key. */
public final class SerializerTypeInfo<T> extends TypeInformation<T> {

    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private final TypeSerializer<T> serializer;

    private SerializerTypeInfo(Class<T> type, TypeSerializer<T> serializer) {
        this.type = type;
        this.serializer = serializer;
    }

    public static TypeInformation<Key> keys(CheckedSpec spec) {
        return new SerializerTypeInfo<>(Key.class, new KeySerializer(Key.layout(spec)));
    }

    public static TypeInformation<Event> events(CheckedSpec spec) {
        return new SerializerTypeInfo<>(
                Event.class, new EventSerializer(new EventLayout(spec).layout()));
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return serializer;
    }

    /** Overrides an abstract method of Flink 1.20, which later releases have dropped. */
    @SuppressWarnings("MissingOverride")
    public TypeSerializer<T> createSerializer(ExecutionConfig config) {
        return serializer;
    }

    @Override
    public Class<T> getTypeClass() {
        return type;
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return type == Key.class;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof SerializerTypeInfo;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SerializerTypeInfo<?> info && serializer.equals(info.serializer);
    }

    @Override
    public int hashCode() {
        return serializer.hashCode();
    }

    @Override
    public String toString() {
        return "Merge" + type.getSimpleName();
    }
}
