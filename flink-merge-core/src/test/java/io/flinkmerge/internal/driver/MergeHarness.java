package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.flink.MergeOperatorFactory;
import io.flinkmerge.internal.outbox.OutputSpec;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.KeySerializer;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.testing.Specs;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedMultiInputStreamOperatorTestHarness;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.ThrowingConsumer;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The streaming operator in Flink's harness, at any parallelism, with two event inputs. */
final class MergeHarness implements AutoCloseable {

    private static final int MAX_PARALLELISM = 8;

    enum Backend {
        HEAP,
        ROCKSDB
    }

    private final CheckedSpec spec;
    private final Backend backend;
    private final MemoryTarget target;
    private final MergeOperatorFactory<RowData> factory;
    private final int firstEventInput;
    private final Function<Row, Event> encoder;
    private final Function<RowData, Row> decoder;
    private final List<Subtask> subtasks = new ArrayList<>();
    private final List<Object> output = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private long checkpointId;
    private long now;

    MergeHarness(MergeSpecBuilder builder, Backend backend) throws Exception {
        this(builder, backend, OutputMode.UPSERT, false);
    }

    MergeHarness(MergeSpecBuilder builder, Backend backend, OutputMode mode, boolean preloads)
            throws Exception {
        this(builder, backend, mode, preloads, null);
    }

    /** Starts from a savepoint of one subtask, or from nothing. */
    MergeHarness(
            MergeSpecBuilder builder,
            Backend backend,
            OutputMode mode,
            boolean preloads,
            OperatorSubtaskState savepoint)
            throws Exception {
        this(builder, backend, mode, preloads, savepoint, null, plan -> {});
    }

    /** A merge that writes to a table, whose ledger knows it by the given name. */
    MergeHarness(
            MergeSpecBuilder builder,
            Backend backend,
            DatabaseTarget table,
            String writer,
            OperatorSubtaskState savepoint)
            throws Exception {
        this(
                builder,
                backend,
                OutputMode.UPSERT,
                false,
                savepoint,
                null,
                plan -> plan.writeTo(table, writer));
    }

    /** An upserting merge that looks rows up in the target, and writes to it. */
    MergeHarness(
            MergeSpecBuilder builder,
            Backend backend,
            MemoryTarget target,
            OperatorSubtaskState savepoint)
            throws Exception {
        this(
                builder.onMiss(MissPolicy.LOOKUP),
                backend,
                OutputMode.UPSERT,
                false,
                savepoint,
                target,
                plan -> {});
    }

    private MergeHarness(
            MergeSpecBuilder builder,
            Backend backend,
            OutputMode mode,
            boolean preloads,
            OperatorSubtaskState savepoint,
            MemoryTarget target,
            Consumer<MergePlan<RowData>> more)
            throws Exception {
        this.target = target;
        this.spec = builder.build().checked();
        this.backend = backend;
        MergePlan<RowData> plan =
                new MergePlan<>(
                        spec,
                        OutputSpec.forTable(mode, spec.columns(), spec.schema(), true),
                        preloads ? MergePlan.Preload.OTHER : MergePlan.Preload.NONE);
        if (target != null) {
            plan.lookUpIn(target.lookup(spec));
        }
        more.accept(plan);
        plan.addEventInput(spec.input());
        plan.addEventInput(spec.input());
        this.factory = new MergeOperatorFactory<>(plan);
        this.firstEventInput = preloads ? 1 : 0;
        this.encoder = Specs.encoder(spec);
        this.decoder = Specs.decoder(spec);
        subtasks.add(new Subtask(1, 0, savepoint));
    }

    void send(Row... events) throws Exception {
        for (Row event : events) {
            route(firstEventInput, event);
        }
    }

    void preload(Row... rows) throws Exception {
        for (Row row : rows) {
            route(0, row);
        }
    }

    void endPreload() throws Exception {
        each(subtask -> subtask.operator().endInput(1));
    }

    /** Advances both event inputs. */
    void watermark(long time) throws Exception {
        watermark(0, time);
        watermark(1, time);
    }

    void watermark(int input, long time) throws Exception {
        each(subtask -> subtask.processWatermark(firstEventInput + input, new Watermark(time)));
    }

    void status(int input, WatermarkStatus status) throws Exception {
        each(subtask -> subtask.processWatermarkStatus(firstEventInput + input, status));
    }

    void endInput(int input) throws Exception {
        each(subtask -> subtask.operator().endInput(firstEventInput + input + 1));
    }

    void endEvents() throws Exception {
        endInput(0);
        endInput(1);
    }

    void advanceClock(long millis) throws Exception {
        now += millis;
        each(Subtask::setClock);
    }

    OperatorSubtaskState checkpoint() throws Exception {
        checkpointId++;
        List<OperatorSubtaskState> states = new ArrayList<>();
        each(
                subtask -> {
                    subtask.prepareSnapshotPreBarrier(checkpointId);
                    states.add(subtask.snapshot(checkpointId, now));
                });
        return AbstractStreamOperatorTestHarness.repackageState(
                states.toArray(OperatorSubtaskState[]::new));
    }

    /** A canonical savepoint of the only subtask. */
    OperatorSubtaskState savepoint() throws Exception {
        Subtask only = subtasks.get(0);
        only.prepareSnapshotPreBarrier(++checkpointId);
        only.collect();
        return only.snapshotWithLocalState(
                        checkpointId, now, SavepointType.savepoint(SavepointFormatType.CANONICAL))
                .getJobManagerOwnedState();
    }

    /** Completes a checkpoint, and lets the merge act on it. */
    OperatorSubtaskState checkpointAndComplete() throws Exception {
        OperatorSubtaskState state = checkpoint();
        completeCheckpoint();
        advanceClock(2);
        return state;
    }

    void completeCheckpoint() throws Exception {
        each(subtask -> subtask.notifyOfCompletedCheckpoint(checkpointId));
    }

    /** Takes a checkpoint, and restores it at the given parallelism. */
    void restart(int parallelism) throws Exception {
        restore(checkpoint(), subtasks.size(), parallelism);
    }

    /** Fails, and restores a checkpoint that was taken at the old parallelism. */
    void restore(OperatorSubtaskState state, int old, int parallelism) throws Exception {
        close();
        for (int index = 0; index < parallelism; index++) {
            subtasks.add(
                    new Subtask(
                            parallelism,
                            index,
                            AbstractStreamOperatorTestHarness.repartitionOperatorState(
                                    state, MAX_PARALLELISM, old, parallelism, index)));
        }
    }

    /** Leaves the subtasks behind without closing them. The result wakes them once more. */
    AutoCloseable stall() {
        List<Subtask> stalled = List.copyOf(subtasks);
        long lastCheckpoint = checkpointId;
        subtasks.clear();
        return () -> {
            for (Subtask subtask : stalled) {
                try (subtask) {
                    subtask.notifyOfCompletedCheckpoint(lastCheckpoint);
                    subtask.setClock();
                    subtask.prepareSnapshotPreBarrier(lastCheckpoint + 1);
                } catch (IOException fenced) {
                    if (!String.valueOf(fenced.getMessage()).contains("taken over")) {
                        throw fenced;
                    }
                }
            }
        };
    }

    int parallelism() {
        return subtasks.size();
    }

    /** Starts again as a new operator does in a task whose other operators are restored. */
    void restartWithoutOwnState() throws Exception {
        close();
        subtasks.add(new Subtask(1, 0, OperatorSubtaskState.builder().build()));
    }

    /** Takes the rows, watermarks and statuses that were emitted since the last call. */
    List<Object> drain() {
        List<Object> drained = List.copyOf(output);
        output.clear();
        return drained;
    }

    List<Row> drainRows() {
        return drain().stream().filter(Row.class::isInstance).map(Row.class::cast).toList();
    }

    List<Rejection> rejections() {
        return rejections;
    }

    /** How many entries the queues of keys have. */
    int timers() {
        return subtasks.stream().mapToInt(Subtask::numEventTimeTimers).sum();
    }

    /** How many keys have an entry in the named state. */
    long keysIn(String state) {
        return subtasks.stream().mapToLong(subtask -> subtask.keysIn(state)).sum();
    }

    @Override
    public void close() throws Exception {
        each(Subtask::close);
        subtasks.clear();
    }

    /** The harness has so little managed memory that RocksDB would stall on it. */
    private static EmbeddedRocksDBStateBackend rocksDb() {
        return new EmbeddedRocksDBStateBackend()
                .configure(
                        Configuration.fromMap(
                                Map.of("state.backend.rocksdb.memory.managed", "false")),
                        MergeHarness.class.getClassLoader());
    }

    private void route(int input, Row row) throws Exception {
        Event event = encoder.apply(row);
        Subtask owner =
                subtasks.get(
                        KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                event.key(), MAX_PARALLELISM, subtasks.size()));
        owner.processElement(input, new StreamRecord<>(event));
        owner.collect();
    }

    private void each(ThrowingConsumer<Subtask, Exception> action) throws Exception {
        for (Subtask subtask : subtasks) {
            action.accept(subtask);
            subtask.collect();
        }
    }

    private final class Subtask extends KeyedMultiInputStreamOperatorTestHarness<Key, RowData> {

        Subtask(int parallelism, int index, OperatorSubtaskState state) throws Exception {
            super(MergeHarness.this.factory, MAX_PARALLELISM, parallelism, index);
            config.setStateKeySerializer(new KeySerializer(Key.layout(spec)));
            config.serializeAllConfigs();
            getEnvironment()
                    .getJobConfiguration()
                    .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(1));
            setStateBackend(backend == Backend.HEAP ? new HashMapStateBackend() : rocksDb());
            setup(new RowDataSerializer(spec.schema()));
            setClock();
            if (state != null) {
                initializeState(state);
            }
            open();
        }

        BoundedMultiInput operator() {
            return (BoundedMultiInput) operator;
        }

        void setClock() throws Exception {
            setStateTtlProcessingTime(now);
            setProcessingTime(now);
        }

        long keysIn(String state) {
            try (Stream<Object> keys =
                    ((AbstractStreamOperatorV2<?>) operator)
                            .getKeyedStateBackend()
                            .getKeys(state, VoidNamespace.INSTANCE)) {
                return keys.count();
            }
        }

        void collect() {
            for (Object next = getOutput().poll(); next != null; next = getOutput().poll()) {
                output.add(
                        next instanceof StreamRecord<?> record
                                ? decoder.apply((RowData) record.getValue())
                                : next);
                if (target != null && output.get(output.size() - 1) instanceof Row row) {
                    target.write(row);
                }
            }
            Queue<StreamRecord<Rejection>> rejects = getSideOutput(Rejection.TAG);
            while (rejects != null && !rejects.isEmpty()) {
                rejections.add(rejects.poll().getValue());
            }
        }
    }
}
