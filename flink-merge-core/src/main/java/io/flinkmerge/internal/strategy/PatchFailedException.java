package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.json.JsonException;
import io.flinkmerge.rejects.RejectReason;

/** An update by path is malformed or cannot apply. The document stays as it was. */
public final class PatchFailedException extends BadValueException {

    private static final long serialVersionUID = 1L;

    PatchFailedException(JsonException cause) {
        super(String.valueOf(cause.getMessage()));
    }

    @Override
    public RejectReason reason() {
        return RejectReason.PATCH_FAILED;
    }
}
