package dev.weir.operators.transfer;

import dev.weir.model.ledger.EventType;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.LinkSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * Decides what starts on one link. The waiting order with the best ticket always goes next. Transfers of lower priority
 * take up none of its slots, and orders that cannot move, for a fault of their own or of their tier, step aside.
 * All of it runs on the task's thread.
 */
final class Link {
    /** The operator that a link lives in. */
    interface Host {
        /** Prepares a try at an order. */
        Transfer transfer(Order order, Throttle throttle);

        void inBackground(Runnable work);

        /** Runs an action on the task's thread, with this link as the current key. Any thread may call it. */
        void later(Link link, Duration delay, RunnableWithException action);

        void record(EventType event, Transfer transfer, String reason);
    }

    /** After this long without a sign from the stores, a transfer's tier is taken to be down until it ends. */
    static final Duration STALL = Duration.ofSeconds(30);

    final String name;

    private final List<String> tiers;
    private final Throttle throttle;
    private final int slots;
    private final LinkQueue queue;
    private final Host host;
    private final Set<Transfer> running = new HashSet<>();
    private final Set<Transfer> stalled = new HashSet<>();
    private final Set<String> restingTiers = new HashSet<>();
    private final Map<String, FailureStreak> tierFailures = new TreeMap<>();
    private final Map<String, FailureStreak> orderFailures = new LinkedHashMap<>();

    /** The tiers that have stalled since their last success. Tries at them take up no other tier's slots. */
    private final Map<String, FailureStreak> tierStalls = new TreeMap<>();

    Link(LinkSpec spec, List<String> tiers, LinkQueue queue, Host host) {
        this.name = spec.name();
        this.tiers = tiers;
        this.throttle = new Throttle(spec.bytesPerSecond());
        // On a limited link one transfer uses all the bandwidth; a second fills the gaps between blobs.
        this.slots = throttle.isLimited() ? 2 : 4;
        this.queue = queue;
        this.host = host;
    }

    /** Starts all that may start now. */
    void pump() throws Exception {
        noteStalls();
        for (Order next = nextOrder(); next != null; next = nextOrder()) {
            queue.take(next);
            Transfer transfer = host.transfer(next, throttle);
            running.add(transfer);
            host.inBackground(() -> {
                Transfer.Outcome outcome = transfer.run();
                host.later(this, Duration.ZERO, () -> finished(transfer, outcome));
            });
        }
    }

    void withdrawn(String orderId) {
        orderFailures.remove(orderId);
    }

    /** What keeps orders from moving, if anything. */
    Optional<String> trouble() {
        return Stream.of(
                        stalled.stream().map(transfer -> "tier " + tierOf(transfer) + " does not answer"),
                        tierFailures.entrySet().stream()
                                .map(tier -> "tier " + tier.getKey() + ": "
                                        + tier.getValue().cause()),
                        orderFailures.values().stream().map(FailureStreak::cause))
                .flatMap(causes -> causes)
                .findFirst();
    }

    private @Nullable Order nextOrder() throws Exception {
        List<Order> firsts = new ArrayList<>();
        for (String tier : tiers) {
            if (!restingTiers.contains(tier)
                    && stalled.stream().noneMatch(stuck -> tierOf(stuck).equals(tier))) {
                queue.first(tier).filter(this::hasSlotFor).ifPresent(firsts::add);
            }
        }
        return firsts.stream().min(Comparator.comparing(Ticket::of)).orElse(null);
    }

    private boolean hasSlotFor(Order order) {
        return running.stream()
                        .filter(other -> other.order.priority() <= order.priority())
                        .filter(other ->
                                tierOf(other).equals(order.copy().tier()) || !tierStalls.containsKey(tierOf(other)))
                        .count()
                < slots;
    }

    private void noteStalls() {
        for (Transfer transfer : List.copyOf(running)) {
            if (transfer.silence().compareTo(STALL) >= 0) {
                running.remove(transfer);
                stalled.add(transfer);
                FailureStreak streak = tierStalls.computeIfAbsent(tierOf(transfer), key -> new FailureStreak());
                streak.add("no answer for " + Durations.format(STALL));
                if (streak.worthRecording()) {
                    host.record(EventType.TRANSFER_FAILED, transfer, streak.cause());
                }
            }
        }
    }

    private void finished(Transfer transfer, Transfer.Outcome outcome) throws Exception {
        running.remove(transfer);
        stalled.remove(transfer);
        if (outcome instanceof Transfer.Done done) {
            tierFailures.remove(tierOf(transfer));
            tierStalls.remove(tierOf(transfer));
            orderFailures.remove(transfer.order.id());
            host.record(done.event(), transfer, done.reason());
        } else if (outcome instanceof Transfer.Failed failed && queue.holds(transfer.order.id())) {
            if (failed.storeDown()) {
                restTier(transfer, failed.cause());
            } else {
                restOrder(transfer, failed.cause());
            }
        }
        pump();
    }

    private void restTier(Transfer transfer, String cause) throws Exception {
        queue.putBack(transfer.order.id());
        String tier = tierOf(transfer);
        if (restingTiers.add(tier)) {
            FailureStreak streak = tierFailures.computeIfAbsent(tier, key -> new FailureStreak());
            backOff(streak, transfer, cause, () -> restingTiers.remove(tier));
        }
    }

    private void restOrder(Transfer transfer, String cause) {
        tierFailures.remove(tierOf(transfer));
        String orderId = transfer.order.id();
        FailureStreak streak = orderFailures.computeIfAbsent(orderId, key -> new FailureStreak());
        backOff(streak, transfer, cause, () -> queue.putBack(orderId));
    }

    private void backOff(FailureStreak streak, Transfer transfer, String cause, RunnableWithException resume) {
        host.later(this, streak.add(cause), () -> {
            resume.run();
            pump();
        });
        if (streak.worthRecording()) {
            host.record(EventType.TRANSFER_FAILED, transfer, cause);
        }
    }

    private static String tierOf(Transfer transfer) {
        return transfer.order.copy().tier();
    }
}
