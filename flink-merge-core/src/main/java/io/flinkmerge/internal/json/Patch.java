package io.flinkmerge.internal.json;

/**
 * A patch that is ready to apply, once.
 *
 * @param text what the members' spans refer to
 * @param length no less than the bytes that the patch can add to a document
 * @param containers no less than the entries that the patch can add to an index
 */
@SuppressWarnings("ArrayRecordComponent") // A view of a reused buffer, never compared.
record Patch(PatchObject root, byte[] text, int length, int containers) {}
