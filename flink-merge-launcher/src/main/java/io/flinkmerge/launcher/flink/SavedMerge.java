package io.flinkmerge.launcher.flink;

import io.flinkmerge.internal.flink.RawKeyedState;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.EventSerializer;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.RowSnapshot;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyedBackendSerializationProxy;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot.CommonSerializerKeys;
import org.apache.flink.runtime.state.ttl.TtlStateFactory.TtlSerializerSnapshot;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.state.api.input.KeyedStateInputFormat;
import org.apache.flink.state.api.input.SourceBuilder;
import org.apache.flink.state.api.input.operator.KeyedStateReaderOperator;
import org.apache.flink.state.api.runtime.SavepointLoader;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

import static java.util.Objects.requireNonNull;

/**
 * A merge in a savepoint. The State Processor API must be told the serializers of what it reads,
 * and they come from the savepoint itself, so that no table has to be declared.
 */
public final class SavedMerge {
    private static final String ROWS = "rows";
    private static final String SPILLED_EVENTS = "waiting-events";

    private final OperatorState operator;
    private final String backend;
    private final TypeSerializerSnapshot<Object> keys;
    private final Map<String, TypeSerializerSnapshot<?>> states = new TreeMap<>();

    private SavedMerge(OperatorState operator, KeyedStateHandle handle) throws IOException {
        KeyedBackendSerializationProxy<Object> header =
                new KeyedBackendSerializationProxy<>(
                        Thread.currentThread().getContextClassLoader());
        try (InputStream in = headerOf(handle).openInputStream()) {
            header.read(new DataInputViewStreamWrapper(in));
        }

        this.operator = operator;
        // Either backend reads a canonical savepoint, and RocksDB needs no heap for it.
        this.backend =
                handle instanceof IncrementalKeyedStateHandle
                                || handle instanceof KeyGroupsSavepointStateHandle
                        ? "rocksdb"
                        : "hashmap";
        this.keys = header.getKeySerializerSnapshot();
        for (StateMetaInfoSnapshot state : header.getStateMetaInfoSnapshots()) {
            if (state.getBackendStateType() == StateMetaInfoSnapshot.BackendStateType.KEY_VALUE) {
                states.put(
                        state.getName(),
                        state.getTypeSerializerSnapshot(CommonSerializerKeys.VALUE_SERIALIZER));
            }
        }
    }

    /** The merges of a savepoint or checkpoint, by name. */
    public static List<SavedMerge> allIn(String savepoint) throws IOException {
        List<SavedMerge> merges = new ArrayList<>();
        for (OperatorState operator :
                SavepointLoader.loadSavepointMetadata(savepoint).getOperatorStates()) {
            Optional<KeyedStateHandle> handle =
                    operator.getStates().stream()
                            .flatMap(subtask -> subtask.getManagedKeyedState().stream())
                            .findFirst();
            if (handle.isPresent()) {
                merges.add(new SavedMerge(operator, handle.get()));
            }
        }
        return merges.stream()
                .filter(merge -> merge.rowSnapshot() instanceof StoredRowSerializer.Snapshot)
                .sorted(Comparator.comparing(SavedMerge::name))
                .toList();
    }

    private static StreamStateHandle headerOf(KeyedStateHandle handle) throws IOException {
        if (handle instanceof IncrementalKeyedStateHandle incremental) {
            return incremental.getMetaDataStateHandle();
        } else if (handle instanceof StreamStateHandle whole) {
            return whole;
        }
        throw new IOException("This checkpoint's state backend cannot be read. Take a savepoint.");
    }

    /** Before Flink 2.0 a savepoint holds no names. */
    public String name() {
        return operator.getOperatorName().orElse("Operator " + operator.getOperatorID());
    }

    public StoredRowSerializer rowSerializer() {
        return (StoredRowSerializer) requireNonNull(rowSnapshot()).restoreSerializer();
    }

    /** Gives the rows that have expired too. */
    public ValueStateDescriptor<StoredRow> rows() {
        ValueStateDescriptor<StoredRow> rows = new ValueStateDescriptor<>(ROWS, rowSerializer());
        if (states.get(ROWS) instanceof TtlSerializerSnapshot) {
            rows.enableTimeToLive(
                    StateTtlConfig.newBuilder(Duration.ofMillis(Long.MAX_VALUE))
                            .disableCleanupInBackground()
                            .build());
        }
        return rows;
    }

    private @Nullable TypeSerializerSnapshot<?> rowSnapshot() {
        return states.get(ROWS) instanceof TtlSerializerSnapshot<?> timed
                ? timed.getNestedSerializerSnapshots()[1]
                : states.get(ROWS);
    }

    /** The events that wait under their own key, by their time and their place of arrival. */
    @SuppressWarnings("unchecked")
    public Optional<MapStateDescriptor<Tuple2<Long, Integer>, Event>> spilledEvents() {
        return Optional.ofNullable(states.get(SPILLED_EVENTS))
                .map(
                        state ->
                                (MapSerializer<Tuple2<Long, Integer>, Event>)
                                        state.restoreSerializer())
                .map(
                        map ->
                                new MapStateDescriptor<>(
                                        SPILLED_EVENTS,
                                        map.getKeySerializer(),
                                        map.getValueSerializer()));
    }

    /** The other states in which events wait, under any key. */
    public List<ListStateDescriptor<Event>> eventLists() {
        List<ListStateDescriptor<Event>> lists = new ArrayList<>();
        states.forEach(
                (name, state) -> {
                    if (state.restoreSerializer() instanceof ListSerializer<?> list
                            && list.getElementSerializer() instanceof EventSerializer events) {
                        lists.add(new ListStateDescriptor<>(name, events));
                    }
                });
        return lists;
    }

    /** The rows that only the merge's cache held. They override those of {@link #rows}. */
    public void forEachCachedRow(RowSnapshot.Reader reader) throws IOException {
        ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
        for (OperatorSubtaskState subtask : operator.getStates()) {
            RawKeyedState.read(
                    subtask.getRawKeyedState(),
                    group -> RowSnapshot.read(group, classLoader, reader));
        }
    }

    /** Calls the reader for each key, in a job of its own. The reader must emit for every key. */
    public <T> DataStream<T> read(
            Configuration cluster,
            KeyedStateReaderFunction<Object, T> reader,
            TypeInformation<T> type)
            throws IOException {
        Configuration options =
                new Configuration(cluster).set(StateBackendOptions.STATE_BACKEND, backend);
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
        // As SavepointReader does, but that would take the cached rows for timers.
        KeyedStateInputFormat<Object, VoidNamespace, T> format =
                new KeyedStateInputFormat<>(
                        withoutRawState(),
                        null,
                        options,
                        new KeyedStateReaderOperator<>(
                                reader, new SavedKeys(keys.restoreSerializer())),
                        env.getConfig());
        return SourceBuilder.fromFormat(env, format, type);
    }

    private OperatorState withoutRawState() {
        OperatorState copy =
                new OperatorState(
                        null,
                        null,
                        operator.getOperatorID(),
                        operator.getParallelism(),
                        operator.getMaxParallelism());
        operator.getSubtaskStates()
                .forEach(
                        (index, subtask) ->
                                copy.putState(
                                        index,
                                        OperatorSubtaskState.builder()
                                                .setManagedKeyedState(
                                                        subtask.getManagedKeyedState())
                                                .build()));
        return copy;
    }

    private static final class SavedKeys extends GenericTypeInfo<Object> {
        private static final long serialVersionUID = 1L;

        private final TypeSerializer<Object> serializer;

        SavedKeys(TypeSerializer<Object> serializer) {
            super(Object.class);
            this.serializer = serializer;
        }

        @Override
        public TypeSerializer<Object> createSerializer(SerializerConfig config) {
            return serializer;
        }
    }
}
