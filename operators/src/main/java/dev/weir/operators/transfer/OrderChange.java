package dev.weir.operators.transfer;

import dev.weir.model.lifecycle.Order;
import org.jspecify.annotations.Nullable;

/** Puts an order on a link, or takes it off. An order stays until the ledger shows that it is no longer needed. */
public record OrderChange(
        String link, String orderId, @Nullable Order order) {
    public static OrderChange issue(Order order) {
        return new OrderChange(order.link(), order.id(), order);
    }

    public static OrderChange withdraw(Order order) {
        return new OrderChange(order.link(), order.id(), null);
    }
}
