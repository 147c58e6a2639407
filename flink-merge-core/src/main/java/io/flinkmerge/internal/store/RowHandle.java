package io.flinkmerge.internal.store;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** The place of one key's row. It is valid until its store is next used. */
public interface RowHandle {

    Key key();

    @Nullable StoredRow get();

    /** Null removes the row. */
    void set(@Nullable StoredRow row) throws IOException;
}
