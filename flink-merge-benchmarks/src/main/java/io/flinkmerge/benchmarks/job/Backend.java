package io.flinkmerge.benchmarks.job;

/** A state backend, and the heap that a streaming job gets with it. */
public enum Backend {
    ROCKSDB("RocksDB", "rocksdb", "3g"),
    HEAP("heap", "hashmap", "8g");

    public final String label;
    public final String type;
    public final String heap;

    Backend(String label, String type, String heap) {
        this.label = label;
        this.type = type;
        this.heap = heap;
    }
}
