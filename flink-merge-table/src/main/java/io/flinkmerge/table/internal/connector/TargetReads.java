package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.JobRules;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.lookup.DelegatedLookup;
import io.flinkmerge.table.internal.delegate.preload.TargetScan;
import io.flinkmerge.table.internal.delegate.profile.Reading;
import io.flinkmerge.table.internal.delegate.profile.Review;
import io.flinkmerge.table.internal.flink.Savepoint;

import org.apache.flink.table.api.ValidationException;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

/** How a job reads the rows that its target already holds: by a preload, by lookups, or not. */
final class TargetReads {

    /** Follows the table's uid in those of the preload's operators. */
    static final String PRELOAD_UID = ":preload";

    private static final String COST_OF_NO_READS =
            "the first event of a key overwrites the row that the target holds for it, with NULL in the columns that the event lacks";

    private final MergeTable table;
    private final DelegatedTable target;
    private final OutputMode mode;
    private final EqualKeys keys;

    /** Whether the merge reads each row itself, under its lock. */
    private final boolean locksRows;

    private @Nullable DelegatedLookup lookup;
    private TargetScan.@Nullable Possible preload;

    TargetReads(
            MergeTable table,
            DelegatedTable target,
            OutputMode mode,
            Review review,
            EqualKeys keys,
            boolean locksRows) {
        this.locksRows = locksRows;
        this.table = table;
        this.target = target;
        this.mode = mode;
        this.keys = keys;
        if (locksRows) {
            boolean hadOne =
                    keys.areKeptApart()
                            && table.preload() == PreloadMode.AUTO
                            && !table.spec().looksUp();
            if (hadOne
                    || table.preload() == PreloadMode.ALWAYS
                    || table.spec().actsOnUnmatchedRows()) {
                preload = require(TargetScan.of(target));
            }
        } else if (table.spec().looksUp()) {
            readAsStated();
        } else if (table.preload() != PreloadMode.NEVER) {
            readByDefault();
        }
        if (preload == null
                && table.preload() != PreloadMode.NEVER
                && !table.batch()
                && table.spec().expireAfter().isPresent()) {
            preload = scanForExpiry();
        }
        if (preload != null) {
            target.profile().reviewReads(preload.scan().table(), review);
        }
        if (lookup != null) {
            target.profile().reviewLookups(forLookups(target), review);
        }
        if (preload != null || lookup != null || locksRows) {
            new JobRules(table.spec(), mode).checkPreload();
        }
    }

    /** The target's lookup by its key, if it has one. */
    static Optional<DelegatedLookup> lookupIn(DelegatedTable target, List<String> key) {
        return DelegatedLookup.find(forLookups(target), key);
    }

    Optional<TargetScan.Possible> preload() {
        return Optional.ofNullable(preload);
    }

    Optional<DelegatedLookup> lookup() {
        return Optional.ofNullable(lookup);
    }

    /** Tells the specification what a key means that state lacks. */
    CheckedSpec applyTo(CheckedSpec spec) {
        if (lookup != null) {
            return spec.with(settings -> settings.onMiss = MissPolicy.LOOKUP);
        }
        return (table.preload() == PreloadMode.NEVER || locksRows) && !spec.looksUp()
                ? spec.with(settings -> settings.onMiss = MissPolicy.NEW_ROW)
                : spec;
    }

    /** One source more or less shifts the ids by which Flink finds the state of the queries. */
    void check(Savepoint savepoint) {
        if (table.preload() != PreloadMode.AUTO) {
            return;
        }
        // Such an operator may be the scan of another connector.
        boolean mayFit = preload != null && savepoint.hasFinishedOperatorWithoutUid();
        if (savepoint.has(keys.mergeUid())
                && hasPreload(savepoint) != (preload != null)
                && !mayFit) {
            throw new ValidationException(
                    preload == null
                            ? "The savepoint is of a job that had a preload, and its operators would not be found without one. Set 'merge.preload' = 'always'; the target is not read again."
                            : "The savepoint is of a job that had no preload, and its operators would not be found beside one. Set 'merge.preload' = 'never'. Unless 'merge.on-miss' is 'lookup', "
                                    + COST_OF_NO_READS
                                    + ".");
        }
        if (savepoint.isUnchecked()
                && preload == null
                && (lookup != null || locksRows)
                && !table.spec().looksUp()) {
            throw new ValidationException(
                    "The savepoint cannot be read from here, and Flink is told to ignore unclaimed state, so a query could lose its own. Set 'merge.preload' = 'always' if the earlier job had a preload, or else 'merge.on-miss' = 'lookup'.");
        }
    }

    private void readAsStated() {
        // Only a scan finds the rows that no event matches.
        boolean mustScan = table.spec().actsOnUnmatchedRows();
        if (!mustScan) {
            lookup = findLookup().orElseThrow(this::noLookup);
        }
        if (mustScan || table.preload() == PreloadMode.ALWAYS) {
            preload = require(TargetScan.of(target));
        }
    }

    private void readByDefault() {
        CheckedSpec spec = table.spec();
        TargetScan scan = TargetScan.of(target);
        // A batch job has read all that it needs before it writes, and a scan is the faster way.
        Reading reading =
                table.batch() || keys.areKeptApart()
                        ? Reading.PRELOAD
                        : target.profile().reading(target);
        boolean expires = !table.batch() && spec.stateTtl().isPresent();
        if (!spec.takesMissesForNewRows()
                && !spec.actsOnUnmatchedRows()
                && (reading != Reading.PRELOAD
                        || expires
                        || scan instanceof TargetScan.Impossible)) {
            lookup = findLookup().orElse(null);
        }
        if (table.preload() == PreloadMode.ALWAYS || spec.actsOnUnmatchedRows()) {
            preload = require(scan);
        } else if (scan instanceof TargetScan.Impossible impossible) {
            checkNothingIsOverwritten(impossible);
        } else if (lookup == null || reading == Reading.BOTH || keys.areKeptApart()) {
            preload = require(scan);
        }
    }

    /** Only a scan finds the rows that get no event, and those are the ones to expire. */
    private TargetScan.@Nullable Possible scanForExpiry() {
        TargetScan scan = TargetScan.of(target);
        if (scan instanceof TargetScan.Impossible impossible && target.profile().storesRows()) {
            throw new ValidationException(
                    String.format(
                            "'%s' cannot cover the rows that the target holds already, because %s. Set 'merge.preload' = 'never' if only rows that get an event are to expire.",
                            MergeOptions.EXPIRE_AFTER.key(), impossible.reason()));
        }
        return scan instanceof TargetScan.Possible possible ? possible : null;
    }

    private Optional<DelegatedLookup> findLookup() {
        return mode == OutputMode.APPEND ? Optional.empty() : lookupIn(target, table.key());
    }

    private static DelegatedTable forLookups(DelegatedTable target) {
        return target.withOptions(target.profile()::configureLookup);
    }

    private ValidationException noLookup() {
        return Names.invalid(
                MergeOptions.ON_MISS.key(),
                "lookup",
                String.format(
                        "connector '%s' %s. Use a target such as jdbc or paimon, or remove the option and any 'merge.reload-column'.",
                        target.connector(),
                        mode == OutputMode.APPEND
                                ? "does not take upserts"
                                : "has no lookup by key"));
    }

    private static TargetScan.Possible require(TargetScan scan) {
        if (scan instanceof TargetScan.Impossible impossible) {
            throw Names.invalid(
                    MergeOptions.PRELOAD.key(),
                    "always",
                    "the target cannot be preloaded, because "
                            + impossible.reason()
                            + ". Use one that can, such as jdbc, paimon or upsert-kafka.");
        }
        return (TargetScan.Possible) scan;
    }

    private void checkNothingIsOverwritten(TargetScan.Impossible scan) {
        if (lookup == null
                && mode != OutputMode.APPEND
                && target.profile().storesRows()
                && !table.spec().takesMissesForNewRows()) {
            throw new ValidationException(
                    String.format(
                            "The target's rows can be neither looked up nor preloaded, because %s. Use a target that can be read, or set 'merge.preload' = 'never' if it starts empty. Then %s.",
                            scan.reason(), COST_OF_NO_READS));
        }
    }

    private boolean hasPreload(Savepoint savepoint) {
        String prefix = table.uid() + PRELOAD_UID;
        return savepoint.has(prefix + ":0")
                || savepoint.has(prefix + ":" + target.connector() + ":0")
                || savepoint.hasUidStartingWith(prefix);
    }
}
