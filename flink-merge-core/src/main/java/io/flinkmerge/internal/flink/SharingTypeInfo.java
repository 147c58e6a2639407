package io.flinkmerge.internal.flink;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** Another type, whose serializer hands records of one class on in place of a copy. */
final class SharingTypeInfo<T> extends TypeInformation<T> {

    private static final long serialVersionUID = 1L;

    private final TypeInformation<T> type;
    private final Class<?> shared;

    SharingTypeInfo(TypeInformation<T> type, Class<?> shared) {
        this.type = type;
        this.shared = shared;
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return new Serializer<>(type.createSerializer(config), shared);
    }

    /** Overrides an abstract method of Flink 1.20, which later releases have dropped. */
    @SuppressWarnings("MissingOverride")
    public TypeSerializer<T> createSerializer(ExecutionConfig config) {
        return createSerializer(config.getSerializerConfig());
    }

    @Override
    public Class<T> getTypeClass() {
        return type.getTypeClass();
    }

    @Override
    public boolean isBasicType() {
        return type.isBasicType();
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return false;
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
        return other instanceof SharingTypeInfo;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SharingTypeInfo<?> info
                && type.equals(info.type)
                && shared == info.shared;
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }

    @Override
    public String toString() {
        return type.toString();
    }

    private static final class Serializer<T> extends TypeSerializer<T> {

        private static final long serialVersionUID = 1L;

        private final TypeSerializer<T> own;
        private final Class<?> shared;

        Serializer(TypeSerializer<T> own, Class<?> shared) {
            this.own = own;
            this.shared = shared;
        }

        @Override
        public T copy(T from) {
            return shared.isInstance(from) ? from : own.copy(from);
        }

        @Override
        public T copy(T from, T reuse) {
            return own.copy(from, reuse);
        }

        @Override
        public void copy(DataInputView source, DataOutputView target) throws IOException {
            own.copy(source, target);
        }

        @Override
        public void serialize(T record, DataOutputView target) throws IOException {
            own.serialize(record, target);
        }

        @Override
        public T deserialize(DataInputView source) throws IOException {
            return own.deserialize(source);
        }

        @Override
        public T deserialize(T reuse, DataInputView source) throws IOException {
            return own.deserialize(reuse, source);
        }

        @Override
        public TypeSerializer<T> duplicate() {
            return new Serializer<>(own.duplicate(), shared);
        }

        @Override
        public T createInstance() {
            return own.createInstance();
        }

        @Override
        public boolean isImmutableType() {
            return own.isImmutableType();
        }

        @Override
        public int getLength() {
            return own.getLength();
        }

        @Override
        public TypeSerializerSnapshot<T> snapshotConfiguration() {
            return own.snapshotConfiguration();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Serializer<?> serializer
                    && own.equals(serializer.own)
                    && shared == serializer.shared;
        }

        @Override
        public int hashCode() {
            return own.hashCode();
        }
    }
}
