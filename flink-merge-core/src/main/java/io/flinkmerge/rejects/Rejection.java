package io.flinkmerge.rejects;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

import java.time.Instant;

/**
 * One reason that an event met. An event that met several is reported once for each.
 *
 * @param detail what went wrong, for people to read
 * @param event the columns that the event supplied, as a JSON object
 * @param applied whether any of the event was applied; if not, it can be replayed
 * @param rejectedAt the processing time
 */
@PublicEvolving
public record Rejection(
        RejectReason reason, String detail, String event, boolean applied, Instant rejectedAt) {

    /** The side output of the merge operator and of the merge function. */
    public static final OutputTag<Rejection> TAG =
            new OutputTag<>("merge-rejects", TypeInformation.of(Rejection.class));
}
