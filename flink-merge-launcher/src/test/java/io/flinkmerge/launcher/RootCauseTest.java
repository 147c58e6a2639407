package io.flinkmerge.launcher;

import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.SerializedThrowable;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.net.ConnectException;
import java.util.concurrent.ExecutionException;

import static org.assertj.core.api.Assertions.assertThat;

class RootCauseTest {
    @Test
    void wrappersAreLeftOut() {
        Exception failure =
                new TableException(
                        "Failed.", new ExecutionException(new ValidationException("No key.")));

        assertThat(RootCause.describe(failure)).isEqualTo("No key.");
        assertThat(RootCause.describe(new SerializedThrowable(failure))).isEqualTo("No key.");
    }

    @Test
    void aWrapperThatAddsAPositionIsPreferred() {
        Exception failure = new TableException("Line 3: No key.", new TableException("No key."));

        assertThat(RootCause.describe(failure)).isEqualTo("Line 3: No key.");
    }

    @Test
    void anExceptionOfTheJdkComesWithWhatWasBeingDone() {
        Exception failure = new IOException("Cannot reach db.", new ConnectException("Refused"));

        assertThat(RootCause.describe(new TableException("Failed.", failure)))
                .isEqualTo("Cannot reach db.\nConnectException: Refused");
    }

    @Test
    void anExceptionWithoutAMessageIsNamed() {
        assertThat(RootCause.describe(new ExecutionException(new NullPointerException())))
                .isEqualTo("NullPointerException");
    }
}
