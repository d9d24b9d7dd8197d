package dev.weir.operators.feed;

import org.apache.flink.api.connector.source.SourceSplit;

/** Where a feed resumes; empty at its start. */
@SuppressWarnings("ArrayRecordComponent") // Opaque bytes, never compared.
public record FeedSplit(byte[] position) implements SourceSplit {
    @Override
    public String splitId() {
        return "feed";
    }
}
