package io.flinkmerge.internal.database;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.database.Draft.Fate;
import io.flinkmerge.internal.database.Ledger.Line;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.RowLayout;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A subtask's lines in the ledger, once it has {@linkplain Claim claimed} them. */
final class LedgerJournal implements Journal {

    private final DatabaseSession session;
    private final String writer;
    private final String run;
    private final KeyedBackend backend;
    private final Progress[] groups;

    /** As the ledger holds them. */
    private final Line[] lines;

    /** How far an earlier attempt has applied the log. */
    private final long[] appliedBefore;

    private final BitSet moved = new BitSet();
    private final Notes restoredNotes = new Notes();
    private final List<Line> notes = new ArrayList<>();
    private final List<Line> spentNotes = new ArrayList<>();
    private final int[] sourcePosition;
    private final Cells cells;
    private final boolean keepsNotes;
    private long beatAt;
    private List<Line> sent = List.of();
    private List<Line> sentNotes = List.of();

    /**
     * Goes on from the lines that were claimed.
     *
     * @param keepsNotes false if no restore can follow
     */
    LedgerJournal(
            DatabaseSession session,
            String writer,
            String run,
            List<Line> claimed,
            RowLayout layout,
            KeyedBackend backend,
            boolean keepsNotes) {
        this.session = session;
        this.writer = writer;
        this.run = run;
        this.backend = backend;
        this.keepsNotes = keepsNotes;
        this.groups = new Progress[backend.groupCount()];
        this.lines = new Line[groups.length];
        this.appliedBefore = new long[groups.length];
        this.sourcePosition = RowLayout.positions(layout.spec().sourcePosition());
        this.cells = new Cells(layout.columnCount());
        for (Line line : claimed) {
            int group = groupOf(line);
            if (line.number() == 0) {
                lines[group] = line;
                groups[group] = Progress.parse(line.text());
                appliedBefore[group] = groups[group].position;
            } else if (line.number() <= appliedBefore[group]) {
                restoredNotes.read(line.text());
                notes.add(line);
            } else {
                spentNotes.add(line);
            }
        }
    }

    @Override
    public boolean hasApplied(Event logged) {
        return logged.sequence() <= appliedBefore[backend.groupOf(logged.key())];
    }

    @Override
    public Notes.@Nullable Note noteOf(Step step) {
        return restoredNotes.of(step);
    }

    @Override
    public boolean admits(Step step) {
        int group = backend.groupOf(step.key());
        Progress progress = groups[group];
        moved.set(group);
        // An unlogged step moves the ledger past the log's end, so that a restore is refused.
        progress.position =
                step.position() == Step.UNLOGGED ? progress.position + 1 : step.position();
        return !hasOffset(step) || progress.pass(partition(), offset());
    }

    @Override
    public boolean hasNews() {
        return !moved.isEmpty();
    }

    @Override
    public void write(Transaction transaction, List<Fate> fates) throws IOException {
        Map<Integer, StringJoiner> texts = new TreeMap<>();
        for (Fate fate : fates) {
            int group = backend.groupOf(fate.step().key());
            if (hasOffset(fate.step())) {
                groups[group].setParked(partition(), offset(), fate.folded() == null);
            }
            String text = keepsNotes ? Notes.textOf(fate) : null;
            if (text != null) {
                texts.computeIfAbsent(group, absent -> new StringJoiner("\n")).add(text);
            }
        }
        sent =
                moved.stream()
                        .mapToObj(group -> lineOf(group, 0, groups[group].toString()))
                        .toList();
        sentNotes =
                texts.entrySet().stream()
                        .map(
                                each ->
                                        lineOf(
                                                each.getKey(),
                                                groups[each.getKey()].position,
                                                each.getValue().toString()))
                        .toList();
        Ledger ledger = transaction.ledger();
        if (!ledger.replace(
                writer, moved.stream().mapToObj(group -> lines[group]).toList(), sent)) {
            throw new IOException(
                    "Another attempt or job has taken over as writer '" + writer + "'.");
        }
        if (!spentNotes.isEmpty()) {
            ledger.remove(writer, spentNotes);
        }
        if (!sentNotes.isEmpty()) {
            ledger.add(writer, sentNotes);
        }
    }

    @Override
    public boolean wasCommitted(Transaction transaction) throws IOException {
        if (sent.isEmpty()) {
            return false;
        }
        Line first = sent.get(0);
        return transaction
                .ledger()
                .lock(writer, first.keyGroup(), first.keyGroup())
                .contains(first);
    }

    @Override
    public void committed() {
        sent.forEach(line -> lines[groupOf(line)] = line);
        notes.addAll(sentNotes);
        sent = List.of();
        sentNotes = List.of();
        spentNotes.clear();
        moved.clear();
    }

    @Override
    public void checkpointHolds(long[] done) {
        Predicate<Line> spent = note -> note.number() <= done[groupOf(note)];
        notes.stream().filter(spent).forEach(spentNotes::add);
        notes.removeIf(spent);
    }

    @Override
    public void finish() {
        Arrays.stream(groups).forEach(group -> group.finished = true);
        moved.set(0, groups.length);
    }

    @Override
    public void showLife(long now) throws IOException {
        if (now < beatAt || backend.firstGroup() != 0) {
            return;
        }
        beatAt = now + Claim.BEAT_MILLIS;
        session.transact(
                transaction -> {
                    List<Line> owner =
                            transaction.ledger().lock(writer, Claim.OWNER_GROUP, Claim.OWNER_GROUP);
                    if (owner.isEmpty() || !Claim.runIn(owner.get(0)).equals(run)) {
                        throw new IOException(
                                "Another job has taken over as writer '" + writer + "'.");
                    }
                    return transaction.ledger().replace(writer, owner, List.of(Claim.beatOf(run)));
                });
    }

    /** Also points {@link #cells} at the step's event. */
    private boolean hasOffset(Step step) {
        return sourcePosition.length > 0
                && !step.isRetry()
                && cells.pointTo(step.first().cells()).hasValue(sourcePosition[0])
                && cells.hasValue(sourcePosition[1]);
    }

    private String partition() {
        return HexFormat.of().formatHex(cells.value(sourcePosition[0]).toByteArray());
    }

    private long offset() {
        return cells.value(sourcePosition[1]).asLong();
    }

    private Line lineOf(int group, long number, String text) {
        return new Line(backend.firstGroup() + group, number, text);
    }

    private int groupOf(Line line) {
        return line.keyGroup() - backend.firstGroup();
    }
}
