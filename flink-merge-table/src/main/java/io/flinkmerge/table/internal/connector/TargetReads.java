package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.lookup.DelegatedLookup;
import io.flinkmerge.table.internal.delegate.preload.TargetScan;
import io.flinkmerge.table.internal.delegate.profile.Review;
import io.flinkmerge.table.internal.flink.Savepoint;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/** How a job reads the rows that its target already holds: by a preload, by lookups, or not. */
final class TargetReads {

    /** Follows the table's uid in those of the preload's operators. */
    static final String PRELOAD_UID = ":preload";

    private final MergeTable table;
    private final DelegatedTable target;
    private final Review review;
    private final @Nullable DelegatedLookup lookup;
    private final TargetScan.@Nullable Possible preload;

    TargetReads(
            MergeTable table,
            DelegatedTable target,
            OutputMode mode,
            Review review,
            Savepoint savepoint,
            String mergeUid) {
        this.table = table;
        this.target = target;
        this.review = review;
        // Only a scan finds the rows that no event matches.
        boolean mustScan = table.spec().looksUp() && table.spec().actsOnUnmatchedRows();
        this.lookup = table.spec().looksUp() && !mustScan ? findLookup(mode) : null;
        PreloadMode wanted = mustScan ? PreloadMode.ALWAYS : table.preload();
        if (wanted == PreloadMode.AUTO && savepoint.has(mergeUid)) {
            // State is never loaded twice, but one source more or less would shift Flink's ids.
            wanted = hasPreload(savepoint) ? wanted : PreloadMode.NEVER;
        } else if (wanted == PreloadMode.AUTO) {
            if (savepoint.isUnreadable()) {
                review.warn(
                        "The savepoint cannot be read from here, so the job is planned like a new one. If Flink cannot map its state, set 'merge.preload' to 'always' or 'never', as the earlier job had a preload or not.");
            }
            wanted = lookup == null ? wanted : PreloadMode.NEVER;
        }
        this.preload = wanted == PreloadMode.NEVER ? null : findPreload(wanted, mode);
    }

    boolean any() {
        return preload != null || lookup != null;
    }

    Optional<TargetScan.Possible> preload() {
        return Optional.ofNullable(preload);
    }

    Optional<DelegatedLookup> lookup() {
        return Optional.ofNullable(lookup);
    }

    private boolean hasPreload(Savepoint savepoint) {
        String prefix = table.uid() + PRELOAD_UID;
        return savepoint.has(prefix + ":0")
                || savepoint.has(prefix + ":" + target.connector() + ":0")
                || savepoint.hasUidStartingWith(prefix);
    }

    private DelegatedLookup findLookup(OutputMode mode) {
        DelegatedTable reading = target.withOptions(target.profile()::configureLookup);
        Optional<DelegatedLookup> found =
                mode == OutputMode.APPEND ? Optional.empty() : DelegatedLookup.find(reading);
        if (found.isEmpty()) {
            throw Names.invalid(
                    MergeOptions.ON_MISS.key(),
                    "lookup",
                    String.format(
                            "connector '%s' %s. Use a target such as jdbc or paimon, or remove the option and rely on the preload.",
                            target.connector(),
                            mode == OutputMode.APPEND
                                    ? "does not take upserts"
                                    : "has no lookup by key"));
        }
        target.profile().reviewLookups(reading, review);
        return found.get();
    }

    private TargetScan.@Nullable Possible findPreload(PreloadMode wanted, OutputMode mode) {
        TargetScan scan = TargetScan.of(target);
        if (scan instanceof TargetScan.Possible possible) {
            target.profile().reviewReads(possible.scan().table(), review);
            return possible;
        }
        String reason = ((TargetScan.Impossible) scan).reason();
        if (wanted == PreloadMode.ALWAYS) {
            throw Names.invalid(
                    MergeOptions.PRELOAD.key(),
                    "always",
                    "the target cannot be preloaded, because "
                            + reason
                            + ". Use one that can, such as jdbc, paimon or upsert-kafka, or set 'auto' or 'never'.");
        }
        if (mode != OutputMode.APPEND && target.profile().storesRows() && !table.spec().looksUp()) {
            review.warn(
                    "The target is not preloaded, because %s. So a key's first event overwrites the row that the target holds for it, with NULL in the columns that the event lacks. Set 'merge.on-miss' = 'lookup' if the connector has lookups, or 'merge.preload' = 'never' if the target starts empty.",
                    reason);
        }
        return null;
    }
}
