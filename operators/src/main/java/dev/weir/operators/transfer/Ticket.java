package dev.weir.operators.transfer;

import dev.weir.model.lifecycle.Order;
import java.util.Comparator;

/** An order's place on its link: by priority, then oldest first, and a granule's blobs together. */
public record Ticket(int priority, long ageMillis, int granuleHash, String orderId) implements Comparable<Ticket> {
    private static final Comparator<Ticket> TURN = Comparator.comparingInt(Ticket::priority)
            .thenComparingLong(Ticket::ageMillis)
            .thenComparingInt(Ticket::granuleHash)
            .thenComparing(Ticket::orderId);

    static Ticket of(Order order) {
        return new Ticket(
                order.priority(),
                order.age().toEpochMilli(),
                order.granule().flat().hashCode(),
                order.id());
    }

    @Override
    public int compareTo(Ticket other) {
        return TURN.compare(this, other);
    }
}
