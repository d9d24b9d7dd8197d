package dev.weir.model.granule;

import dev.weir.model.workflow.BlobRoute;
import java.util.List;

/**
 * Where a granule goes first, and why.
 *
 * @param reason the route that matched, in words, such as {@code route 1: human_percent >= 5}
 * @param blobs those of that route
 */
public record Routing(int priority, String tier, String reason, List<BlobRoute> blobs) {
    public Routing(int priority, String tier, String reason) {
        this(priority, tier, reason, List.of());
    }

    public Routing because(String remark) {
        return new Routing(priority, tier, reason + " (" + remark + ")", blobs);
    }
}
