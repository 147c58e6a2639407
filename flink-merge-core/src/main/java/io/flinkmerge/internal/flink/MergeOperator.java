package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Event;

import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/** The Flink operator of a merge. It passes each call on to its {@link Driver}. */
class MergeOperator<T> extends AbstractStreamOperatorV2<T>
        implements MultipleInputStreamOperator<T>, BoundedMultiInput {

    private static final long serialVersionUID = 1L;

    private static final int PRELOAD = -1;

    private final Driver.Factory<T> factory;
    private final Environment environment;
    private final int firstInput;
    final CacheMemory.Share managedMemory;
    private final CloseableRegistry cancelables;
    private int openInputs;
    private OptionalLong restoredFrom = OptionalLong.empty();
    private KeyedBackend backend;
    private Driver driver;

    MergeOperator(StreamOperatorParameters<T> parameters, Driver.Factory<T> factory) {
        super(parameters, inputCount(factory));
        this.factory = factory;
        this.environment = parameters.getContainingTask().getEnvironment();
        this.managedMemory = new CacheMemory.Share(environment, config);
        this.cancelables = parameters.getContainingTask().getCancelables();
        this.firstInput = factory.preloads() ? PRELOAD : 0;
        this.openInputs = inputCount(factory);
    }

    private static int inputCount(Driver.Factory<?> factory) {
        return factory.eventInputs() + (factory.preloads() ? 1 : 0);
    }

    /** Keeps Flink from reading our raw state as timers. For a snapshot the answer must be no. */
    @Override
    protected boolean isUsingCustomRawKeyedState() {
        try {
            return backend == null && RawKeyedState.isOurs(restoredRawState());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void initializeState(StateInitializationContext context) {
        // Only the older base class of operators does this itself.
        getRuntimeContext().setKeyedStateStore(context.getKeyedStateStore());
        restoredFrom = context.getRestoredCheckpointId();
    }

    @Override
    public void open() throws Exception {
        backend =
                new KeyedBackend(
                        getKeyedStateBackend(),
                        timeServiceManager,
                        getRuntimeContext(),
                        restoredRawState(),
                        managedMemory);
        driver =
                factory.open(
                        new Subtask<>(
                                environment,
                                backend,
                                processingTimeService,
                                output,
                                restoredFrom,
                                SideOutputs.rejectsAreRead(config, getUserCodeClassloader())));
        driver = wrap(driver);
    }

    /** Lets a subclass stand between the inputs and the driver. */
    Driver wrap(Driver opened) {
        return opened;
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink declares it so.
    public List<Input> getInputs() {
        List<Input> inputs = new ArrayList<>();
        for (int input = firstInput; input < factory.eventInputs(); input++) {
            inputs.add(new MergeInput(input));
        }
        return inputs;
    }

    @Override
    public void endInput(int inputId) throws Exception {
        int input = firstInput + inputId - 1;
        if (input == PRELOAD) {
            driver.onPreloadEnded();
        } else {
            driver.onWatermark(input, Long.MAX_VALUE);
        }
        if (--openInputs == 0) {
            driver.onAllInputEnded();
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        driver.beforeBarrier();
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long checkpointId,
            long timestamp,
            CheckpointOptions options,
            CheckpointStreamFactory storage)
            throws Exception {
        Driver.Snapshot kind = Driver.Snapshot.CHECKPOINT;
        if (options.getCheckpointType() instanceof SavepointType savepoint) {
            kind = savepoint.isSynchronous() ? Driver.Snapshot.STOP : Driver.Snapshot.SAVEPOINT;
        }
        driver.onSnapshot(checkpointId, kind);
        OperatorSnapshotFutures snapshot =
                super.snapshotState(checkpointId, timestamp, options, storage);
        backend.completeSnapshot(
                snapshot, storage, cancelables, environment.getAsyncOperationsThreadPool());
        return snapshot;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        if (driver != null) {
            driver.onCheckpointComplete(checkpointId);
        }
    }

    @Override
    public void close() throws Exception {
        try (managedMemory) {
            if (driver != null) {
                driver.close();
            }
        } finally {
            super.close();
        }
    }

    private Collection<KeyedStateHandle> restoredRawState() {
        return environment
                .getTaskStateManager()
                .prioritizedOperatorState(getOperatorID())
                .getJobManagerRawKeyedState();
    }

    /** One input. The preload's watermarks mean nothing. */
    private final class MergeInput implements Input<Event> {

        private final int index;

        MergeInput(int index) {
            this.index = index;
        }

        @Override
        public void processElement(StreamRecord<Event> record) throws Exception {
            if (index == PRELOAD) {
                driver.onPreloadedRow(record.getValue());
            } else {
                driver.onEvent(record.getValue(), record.getTimestamp());
            }
        }

        @Override
        public void processWatermark(Watermark watermark) throws Exception {
            if (index != PRELOAD) {
                driver.onWatermark(index, watermark.getTimestamp());
            }
        }

        @Override
        public void processWatermarkStatus(WatermarkStatus status) throws Exception {
            if (index != PRELOAD) {
                driver.onIdleness(index, status.isIdle());
            }
        }

        @Override
        public void processLatencyMarker(LatencyMarker marker) {
            reportOrForwardLatencyMarker(marker);
        }

        @Override
        public void setKeyContextElement(StreamRecord<Event> record) {
            // A key is selected when its state is accessed, which a cached row never needs.
        }
    }
}
