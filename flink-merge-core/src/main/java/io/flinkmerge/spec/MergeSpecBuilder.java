package io.flinkmerge.spec;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Family;
import io.flinkmerge.internal.spec.InputKind;
import io.flinkmerge.internal.spec.Settings;
import io.flinkmerge.internal.spec.Settings.Named;
import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.ValidationException;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/**
 * Builds a {@link MergeSpec}. Each method names the SQL option that it stands for, and so do the
 * errors from {@link #build()}. Column names are trimmed, and their letter case matters.
 */
@PublicEvolving
public final class MergeSpecBuilder {

    private final Settings settings;

    MergeSpecBuilder(Settings settings) {
        this.settings = settings;
    }

    /** The columns that identify a row; required. An event with a NULL in one is rejected. */
    public MergeSpecBuilder primaryKey(String... columns) {
        settings.primaryKey = List.of(columns);
        return this;
    }

    /** {@code merge.columns.<column>}: how the column merges. */
    public MergeSpecBuilder strategy(String column, MergeStrategy strategy) {
        settings.strategies =
                plus(settings.strategies, new Named<>(name(column), requireNonNull(strategy)));
        return this;
    }

    /** {@code merge.default-strategy}: for columns in no family; OVERWRITE unless set. */
    public MergeSpecBuilder defaultStrategy(MergeStrategy strategy) {
        settings.defaultStrategy = requireNonNull(strategy);
        return this;
    }

    /**
     * {@code merge.on-error}. Unless it is set, a bad event is rejected whole, and fails the job if
     * nothing reads the rejects.
     */
    public MergeSpecBuilder onError(ErrorPolicy policy) {
        settings.errorPolicy = requireNonNull(policy);
        return this;
    }

    /** {@code merge.json.mode}: {@link JsonMode#APPEND} unless set. */
    public MergeSpecBuilder jsonMode(JsonMode mode) {
        settings.jsonMode = requireNonNull(mode);
        return this;
    }

    /**
     * {@code merge.supplied-column}: an array of strings that, where it is not NULL, names the
     * columns that its event supplies. A named NULL is supplied; a value that is not named is not.
     *
     * <p>A name may be a path into a ROW, such as {@code address.city}. A NULL there clears that
     * field alone, and under {@link Ordering#VERSION} each field has its own version. In the JSON
     * mode {@code override} a path is one level deep. Paths that name every field count as the
     * column, under any strategy.
     */
    public MergeSpecBuilder suppliedColumn(String column) {
        settings.suppliedColumn = name(column);
        return this;
    }

    /**
     * {@code merge.nulls}. Unless it is set, a NULL keeps the stored value. To state {@link
     * NullMode#KEEP} says besides that each version of an updating input's row is a patch.
     */
    public MergeSpecBuilder nulls(NullMode mode) {
        settings.nulls = requireNonNull(mode);
        return this;
    }

    /**
     * {@code merge.error-column}: text that, where it is not NULL, rejects its event as malformed.
     */
    public MergeSpecBuilder errorColumn(String column) {
        settings.errorColumn = name(column);
        return this;
    }

    /** {@code merge.update-columns}: an existing row changes only in these; a new key takes all. */
    public MergeSpecBuilder updateColumns(String... columns) {
        settings.updateColumns = names(List.of(columns));
        return this;
    }

    /**
     * {@code merge.families.<name>.columns}: columns that one producer writes. They default to
     * FORCE_OVERWRITE, and remember their own value of the table's comparison columns.
     *
     * <p>A column is in at most one family, and the key and the table's comparison columns are in
     * none.
     */
    public MergeSpecBuilder family(String name, List<String> columns) {
        return family(name, columns, List.of());
    }

    /**
     * A family whose version is in comparison columns of its own. An event writes to it only if it
     * has a value in one of those, or in one of the family's columns.
     */
    public MergeSpecBuilder family(
            String name, List<String> columns, List<String> comparisonColumns) {
        settings.families =
                plus(
                        settings.families,
                        new Family(name.strip(), names(columns), names(comparisonColumns)));
        return this;
    }

    /** {@code merge.coalesced}: rejects an event that supplies only part of a family. */
    public MergeSpecBuilder coalesced() {
        settings.coalesced = true;
        return this;
    }

    /**
     * {@code merge.comparison-columns}: an event's version, by which the {@link #ordering} places
     * it. A tie goes to the later arrival.
     */
    public MergeSpecBuilder comparisonColumns(String... columns) {
        settings.comparisonColumns = names(List.of(columns));
        return this;
    }

    /** {@code merge.comparison-mode}: {@link ComparisonMode#TUPLE} unless set. */
    public MergeSpecBuilder comparisonMode(ComparisonMode mode) {
        settings.comparisonMode = requireNonNull(mode);
        return this;
    }

    /**
     * {@code merge.ordering}: unless set, {@link Ordering#VERSION} if there are comparison columns,
     * and else {@link Ordering#ARRIVAL}.
     */
    public MergeSpecBuilder ordering(Ordering ordering) {
        settings.statedOrdering = requireNonNull(ordering);
        return this;
    }

    /**
     * {@code merge.max-lateness}: under {@link Ordering#VERSION}, how far an event may be behind
     * its key's newest version; unbounded unless set. An event beyond that is rejected as stale, so
     * that old versions can be forgotten.
     *
     * <p>The first comparison column must be a timestamp or BIGINT epoch milliseconds, and a family
     * is measured on its own. Raising the bound brings no version back. With a time to live, a row
     * is kept for the sum of the two, and a key that state lacks is measured from the clock. A
     * version that is further ahead than the time to live can expire too early.
     */
    public MergeSpecBuilder maxLateness(Duration lateness) {
        settings.maxLateness = requireNonNull(lateness);
        return this;
    }

    /**
     * Says that the input is a changelog, which SQL finds out by itself. A key's row is then the
     * fold of the input's rows that are live for it, which state keeps. Without it a retraction
     * deletes whatever its key holds, and fails the job if it has an amount for a sum.
     *
     * <p>A retraction takes back the live row that it equals. One with placeholders or defaults, in
     * columns that are no sums or arrays, takes back the most similar row of its feed. One with
     * only its key takes back all of its feed's rows and values; if those are sums or arrays that
     * began in the target, it counts as an unseen row of NULLs. One of a row that the job has not
     * seen takes its values out of what came from the target. Such sums and arrays outlast the
     * feed's last row, since unseen rows may have made them.
     *
     * <p>A value from the target or from an insert-only feed stays if its version is newer, and the
     * change is reported as stale. A NULL clears nothing if several streams are merged, or if it is
     * in a family in which a row without a column list has no value. Rows with a supplied column,
     * and those of a table with clauses, are always patches.
     *
     * <p>At the end of input, open retractions take effect at once. After a restore, the wait of a
     * job without aligned checkpoints starts at its first checkpoint. The function from {@code
     * asFunction} makes a delete wait as long as the old half of an update.
     */
    public MergeSpecBuilder updatingInput() {
        settings.input = InputKind.CHANGES_BY_ROW;
        return this;
    }

    /** {@code merge.batch.duplicates}: {@link BatchDuplicates#MERGE} unless set. */
    public MergeSpecBuilder batchDuplicates(BatchDuplicates duplicates) {
        settings.batchDuplicates = requireNonNull(duplicates);
        return this;
    }

    /** {@code merge.delete-column}: a boolean that makes its event a delete where it is true. */
    public MergeSpecBuilder deleteColumn(String column) {
        settings.deleteColumn = name(column);
        return this;
    }

    /** {@code merge.on-delete}: {@link DeleteMode#DELETE_ROW} unless set. */
    public MergeSpecBuilder onDelete(DeleteMode mode) {
        settings.deleteMode = requireNonNull(mode);
        return this;
    }

    /**
     * {@code merge.families.<name>.on-delete}: for deletes that write to this family; the table's
     * unless set.
     */
    public MergeSpecBuilder onDelete(String family, DeleteMode mode) {
        Map<String, DeleteMode> modes = new HashMap<>(settings.familyDeleteModes);
        modes.put(family.strip(), mode);
        settings.familyDeleteModes = Map.copyOf(modes);
        return this;
    }

    /**
     * {@code merge.state-ttl}: forgets a row or tombstone this long, in processing time, after its
     * last accepted event. Nothing is emitted. It needs a lookup, or else {@link
     * MissPolicy#NEW_ROW}, under which the key's next event replaces the row.
     *
     * <p>Waiting events never expire. Without a lookup it is refused where the output retracts.
     */
    public MergeSpecBuilder stateTtl(Duration timeToLive) {
        settings.stateTtl = requireNonNull(timeToLive);
        return this;
    }

    /**
     * {@code merge.expire-after}: a streaming job deletes a row this long after its last event.
     * That goes by the comparison time under {@link Ordering#WATERMARK}, and else by the clock.
     *
     * <p>The delete leaves within a tenth of a second, or for a database with the next checkpoint;
     * an event before then keeps the row. Rows that fall due at once leave in slices, between which
     * checkpoints get through. Under a watermark, the tombstone keeps out every event from before
     * the expiry.
     *
     * <p>Pass the rows that the target holds already as initial rows. A restore reads all rows in
     * state once, to find those that are not counting down. A time to live beside this needs a
     * lookup.
     */
    public MergeSpecBuilder expireAfter(Duration after) {
        settings.expireAfter = requireNonNull(after);
        return this;
    }

    /**
     * {@code merge.expire-when}: only rows that meet the condition expire. Its event is all NULL.
     */
    public MergeSpecBuilder expireWhen(RowExpression<Boolean> condition) {
        settings.expireWhen = new LambdaExpression(requireNonNull(condition), null);
        return this;
    }

    /**
     * {@code merge.default-values.<column>}: replaces NULL on output, and is never merged.
     *
     * <p>A job that reads its target may have any default under OVERWRITE, FORCE_OVERWRITE or in a
     * sole comparison column, 0 under INCREMENT, and an empty one under APPEND or MERGE_JSON. With
     * clauses or {@code clear-families}, no value column may have one.
     *
     * @param text the value as a SQL literal spells it, without quotes or type keyword
     */
    public MergeSpecBuilder defaultValue(String column, String text) {
        settings.defaultValues =
                plus(settings.defaultValues, new Named<>(name(column), requireNonNull(text)));
        return this;
    }

    /**
     * {@code merge.type-defaults}: replaces NULL on output with 0, false, empty or the epoch.
     *
     * <p>A ROW stays NULL.
     */
    public MergeSpecBuilder typeDefaults() {
        settings.typeDefaults = true;
        return this;
    }

    /**
     * {@code merge.flush-interval}: emits a key's newest row once per interval and checkpoint.
     *
     * <p>Held rows leave sooner if they would not fit the cache. Every event is still applied on
     * its own. Output that takes over a quarter of a checkpoint's timeout goes into state, and
     * follows.
     */
    public MergeSpecBuilder flushInterval(Duration interval) {
        settings.flushInterval = requireNonNull(interval);
        return this;
    }

    /** {@code merge.when}: adds a clause. Once there is one, only clauses change rows. */
    public MergeSpecBuilder when(MergeClause clause) {
        settings.clauses = plus(settings.clauses, clause.definition());
        return this;
    }

    /** {@code merge.event-columns}: columns for clauses and rejects that are never stored. */
    public MergeSpecBuilder eventColumns(String... columns) {
        settings.eventColumns = names(List.of(columns));
        return this;
    }

    /** {@code merge.on-miss}: unless set, keys are looked up if the merge is given a lookup. */
    public MergeSpecBuilder onMiss(MissPolicy policy) {
        settings.onMiss = requireNonNull(policy);
        return this;
    }

    /**
     * {@code merge.reload-column}: a boolean that, where it is true, has its key forgotten and read
     * from the target again. It needs a lookup.
     *
     * <p>On a stream it needs checkpoints. The key is read once the target shows its last write,
     * and its later events wait until then. Once all input has ended, a reload starts from the
     * job's own last row. In PostgreSQL and MySQL corrections always count, so a reload only
     * forgets versions.
     */
    public MergeSpecBuilder reloadColumn(String column) {
        settings.reloadColumn = name(column);
        return this;
    }

    /**
     * {@code merge.lookup.concurrency}: the lookups that a subtask runs at once. Unless it is set,
     * the job's subtasks share 16.
     */
    public MergeSpecBuilder lookupConcurrency(int lookups) {
        settings.lookupConcurrency = lookups;
        return this;
    }

    /** {@code merge.lookup.timeout}: how long one lookup may take; 30 s unless set. */
    public MergeSpecBuilder lookupTimeout(Duration timeout) {
        settings.lookupTimeout = requireNonNull(timeout);
        return this;
    }

    /**
     * {@code merge.lookup.max-retries}: how often a failed lookup is tried again before the job
     * fails; 3 unless set.
     */
    public MergeSpecBuilder lookupMaxRetries(int retries) {
        settings.lookupMaxRetries = retries;
        return this;
    }

    /**
     * {@code merge.lookup.settling-time}: how long after a checkpoint the target may take to show a
     * write; what the lookup itself says unless set.
     */
    public MergeSpecBuilder lookupSettlingTime(Duration time) {
        settings.lookupSettlingTime = requireNonNull(time);
        return this;
    }

    /** {@code merge.writer}: the name under which a database's ledger knows the job. */
    public MergeSpecBuilder writer(String name) {
        settings.writer = name.strip();
        return this;
    }

    /**
     * {@code merge.source-partition-column} and {@code merge.source-offset-column}: where each
     * event stands in its source. A database's ledger remembers that, so that a job which has lost
     * its state can read its source again, and skips what it has applied.
     */
    public MergeSpecBuilder sourcePosition(String partitionColumn, String offsetColumn) {
        settings.partitionColumn = name(partitionColumn);
        settings.offsetColumn = name(offsetColumn);
        return this;
    }

    /**
     * {@code merge.trace-keys}: logs each event of these keys, with its outcome and the versions
     * that decided it.
     *
     * @param keys each with its columns in their declared order, without quotes and with commas
     *     between them
     */
    public MergeSpecBuilder traceKeys(String... keys) {
        settings.traceKeys = Stream.of(keys).map(String::strip).toList();
        return this;
    }

    /** {@code merge.max-row-size}: the most that an event or a row may take; 16 MB unless set. */
    public MergeSpecBuilder maxRowSize(MemorySize size) {
        settings.maxRowSize = requireNonNull(size);
        return this;
    }

    /**
     * {@code merge.cache-size}: the heap that a subtask may fill. Unless it is set, that is 64 MB,
     * and rows are cached in Flink's managed memory first.
     *
     * <p>No row above 2 MB or a 32nd of the cache is cached. Restoring many tiny waiting events of
     * one key briefly takes several times this size.
     */
    public MergeSpecBuilder cacheSize(MemorySize size) {
        settings.cacheSize = requireNonNull(size);
        return this;
    }

    /**
     * Checks the settings together and returns the specification.
     *
     * @throws ValidationException naming the option, its value and the remedy
     */
    public MergeSpec build() {
        return new MergeSpec(new CheckedSpec(settings));
    }

    private String name(String column) {
        return settings.schema.getFieldIndex(column) >= 0 ? column : column.strip();
    }

    private List<String> names(List<String> columns) {
        return columns.stream().map(this::name).toList();
    }

    private static <T> List<T> plus(List<T> list, T element) {
        return Stream.concat(list.stream(), Stream.of(element)).toList();
    }
}
