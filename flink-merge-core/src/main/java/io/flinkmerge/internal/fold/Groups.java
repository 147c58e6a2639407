package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.rejects.RejectReason;

import java.util.ArrayList;
import java.util.List;

/** Finds the groups of columns that an event touches. */
final class Groups {

    private final Attempt attempt;
    private final Cells event;
    private final List<Group> families;
    private final Group loose;
    private final boolean coalesced;

    Groups(CheckedSpec spec, Attempt attempt) {
        List<Group> all = attempt.layout.groups();
        this.attempt = attempt;
        this.event = attempt.event;
        this.families = all.subList(0, all.size() - 1);
        this.loose = all.get(all.size() - 1);
        this.coalesced = spec.isCoalesced();
    }

    List<Group> touchedFamilies() {
        List<Group> touched = new ArrayList<>(families.size() + 1);
        for (Group family : families) {
            if (touches(family)) {
                touched.add(family);
            }
        }
        return touched;
    }

    /** The touched families, and the other columns unless the event supplies families alone. */
    List<Group> touched() {
        if (families.isEmpty()) {
            return attempt.layout.groups();
        }
        List<Group> touched = touchedFamilies();
        if (touched.isEmpty() || suppliedValues(loose) > 0) {
            touched.add(loose);
        }
        return touched;
    }

    /** Reports each family that the event supplies in part, if the table is coalesced. */
    boolean checkWhole(List<Group> touched) {
        boolean whole = true;
        if (coalesced) {
            for (Group group : touched) {
                int supplied = suppliedValues(group);
                if (supplied < group.values().length) {
                    whole = false;
                    attempt.report(
                            new Problem(
                                    RejectReason.PARTIAL_FAMILY,
                                    "the event supplies "
                                            + supplied
                                            + " of the "
                                            + group.values().length
                                            + " columns of "
                                            + group.label()));
                }
            }
        }
        return whole;
    }

    private boolean touches(Group family) {
        return family.ownVersion()
                ? event.hasAnyValue(family.eventVersion()) || event.hasAnyValue(family.values())
                : suppliedValues(family) > 0;
    }

    private int suppliedValues(Group group) {
        int supplied = 0;
        for (int column : group.values()) {
            if (event.isSupplied(column)) {
                supplied++;
            }
        }
        return supplied;
    }
}
