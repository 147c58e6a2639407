package io.flinkmerge.internal.row;

/**
 * Serialized events in one array, in which they take a quarter of the heap that objects would.
 *
 * @param layout that of the job which wrote them, as the heap backend restores them unconverted
 */
@SuppressWarnings("ArrayRecordComponent")
public record EventBlock(CellSchema layout, byte[] bytes) {}
