package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.spec.JobRules;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.lookup.DelegatedLookup;
import io.flinkmerge.table.internal.delegate.preload.TargetScan;
import io.flinkmerge.table.internal.delegate.profile.Review;
import io.flinkmerge.table.internal.delegate.sink.DelegatedSink;
import io.flinkmerge.table.internal.flink.Savepoint;

import org.apache.flink.table.api.ValidationException;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/** How a job reads the rows that its target already holds: by a preload, by lookups, or not. */
final class TargetReads {

    /** Follows the table's uid in those of the preload's operators. */
    static final String PRELOAD_UID = ":preload";

    private final MergeTable table;
    private final DelegatedTable target;
    private final DelegatedSink sink;
    private final Review review;
    private final @Nullable DelegatedLookup lookup;
    private final TargetScan.@Nullable Possible preload;

    TargetReads(
            MergeTable table,
            DelegatedTable target,
            DelegatedSink sink,
            Review review,
            Savepoint savepoint,
            String mergeUid) {
        this.table = table;
        this.target = target;
        this.sink = sink;
        this.review = review;
        boolean looksUp = table.spec().looksUp();
        // Only a scan finds the rows that no event matches.
        boolean mustScan = looksUp && table.spec().actsOnUnmatchedRows();
        this.lookup = looksUp && !mustScan ? findLookup() : null;
        this.preload =
                switch (mustScan ? PreloadMode.ALWAYS : table.preload()) {
                    case NEVER -> null;
                    case ALWAYS -> requirePreload();
                    case AUTO ->
                            savepoint.has(mergeUid)
                                    ? preloadAsIn(savepoint)
                                    : preloadOfNewJob(savepoint);
                };
    }

    Optional<TargetScan.Possible> preload() {
        return Optional.ofNullable(preload);
    }

    Optional<DelegatedLookup> lookup() {
        return Optional.ofNullable(lookup);
    }

    private DelegatedLookup findLookup() {
        if (sink.mode() == OutputMode.APPEND) {
            throw noLookup("does not take upserts");
        }
        DelegatedTable reading = target.withOptions(target.profile()::configureLookup);
        DelegatedLookup found =
                DelegatedLookup.find(reading, table.key())
                        .orElseThrow(() -> noLookup("has no lookup by key"));
        target.profile().reviewLookups(reading, review);
        new JobRules(table.spec(), sink.mode()).checkPreload();
        return found;
    }

    private ValidationException noLookup(String fault) {
        return Names.invalid(
                MergeOptions.ON_MISS.key(),
                "lookup",
                String.format(
                        "connector '%s' %s. Use a target such as jdbc or paimon, or remove the option and rely on the preload.",
                        target.connector(), fault));
    }

    private TargetScan.Possible requirePreload() {
        TargetScan scan = reviewedScan();
        if (scan instanceof TargetScan.Impossible impossible) {
            throw Names.invalid(
                    MergeOptions.PRELOAD.key(),
                    "always",
                    "the target cannot be preloaded, because "
                            + impossible.reason()
                            + ". Use one that can, such as jdbc, paimon or upsert-kafka, or set 'auto' or 'never'.");
        }
        return (TargetScan.Possible) scan;
    }

    /** State is never loaded twice, but one source more or less would shift Flink's ids. */
    private TargetScan.@Nullable Possible preloadAsIn(Savepoint savepoint) {
        String prefix = table.uid() + PRELOAD_UID;
        if (savepoint.has(prefix + ":0")
                || savepoint.has(prefix + ":" + target.connector() + ":0")
                || savepoint.hasUidStartingWith(prefix)) {
            return preloadIfPossible();
        }
        warnOfNoPreload("the job is restored from one that had no preload");
        return null;
    }

    private TargetScan.@Nullable Possible preloadOfNewJob(Savepoint savepoint) {
        if (savepoint.isUnreadable()) {
            review.warn(
                    "The savepoint cannot be read from here, so the job is planned like a new one. If Flink cannot map its state, set 'merge.preload' to 'always' or 'never', as the earlier job had a preload or not.");
        }
        return lookup == null ? preloadIfPossible() : null;
    }

    private TargetScan.@Nullable Possible preloadIfPossible() {
        TargetScan scan;
        try {
            scan = reviewedScan();
        } catch (ValidationException refusal) {
            // Release 0.1.0 did not read such a target, and its jobs must still plan.
            if (!sink.insistsOnRetractions()) {
                throw refusal;
            }
            scan =
                    new TargetScan.Impossible(
                            "reading it is refused (" + refusal.getMessage() + ")");
        }
        if (scan instanceof TargetScan.Impossible impossible) {
            warnOfNoPreload(impossible.reason());
            return null;
        }
        return (TargetScan.Possible) scan;
    }

    private TargetScan reviewedScan() {
        TargetScan scan = TargetScan.of(target);
        if (scan instanceof TargetScan.Possible possible) {
            target.profile().reviewReads(possible.scan().table(), review);
            new JobRules(table.spec(), sink.mode()).checkPreload();
        }
        return scan;
    }

    private void warnOfNoPreload(String reason) {
        if (sink.mode() != OutputMode.APPEND && target.profile().storesRows() && lookup == null) {
            review.warn(
                    "The target is not preloaded, because %s. So the first event of a key that state lacks overwrites the row that the target holds for it, with NULL in the columns that the event lacks. Set 'merge.on-miss' = 'lookup' if the connector has lookups, or 'merge.preload' = 'never' if the target holds no other rows.",
                    reason);
        }
    }
}
