package dev.weir.model.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.GranuleKey;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.notice.MessageDelivery;
import dev.weir.model.notice.Notice;
import dev.weir.model.reject.Redrive;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a granule, to an operation or to the job: one row of the table {@code ledger}. Its {@link
 * EventType} says what happened, and each permitted record holds the details for one group of types. Effects happen at
 * least once, so a row may be written twice; the factories below give the repeat the same id.
 *
 * <p>To add a new event:
 *
 * <ol>
 *   <li>Add a constant to {@link EventType}, in the group of the record that has the fields that it needs.
 *   <li>Make it with that record's factory. An operator emits it as a {@code CatalogRow}, and a command hands it to
 *       {@code RequestWriter}. It takes effect only when the job reads it back from the catalog.
 *   <li>See that it reaches its operator. An event about a granule passes {@code GranuleUpdate.from}, and one about an
 *       operation passes {@code RolloffUpdate.stepOf}. For a {@link JobEvent}, look at {@code RuleTiming.reads}.
 *   <li>Act on it in a fold, for example in {@code GranuleHistory} and the states that it holds. A fold must give the
 *       same result for any order of events, and for repeats. Change any SQL view that answers the same question.
 *   <li>Describe it with the other events in the reference of the catalog's tables.
 * </ol>
 *
 * <p>If no record fits, add one to {@code permits}, map it in {@code LedgerRows}, and raise {@code StateFormat.VERSION}.
 */
public sealed interface LedgerEvent
        permits CopyEvent, GranuleEvent, ResultEvent, OperationEvent, MessageEvent, RedriveEvent, JobEvent {
    /** The actor of what the job does by itself. */
    String JOB = "weir";

    String eventId();

    Instant eventTime();

    EventType type();

    /** The name of a user, or {@link #JOB}. */
    String actor();

    /** Why it happened, in words for the user. */
    default @Nullable String reason() {
        return null;
    }

    /** The operation, hold or request that it belongs to. */
    default @Nullable String operationId() {
        return null;
    }

    /** The revision that it is about. */
    default @Nullable GranuleKey granule() {
        return null;
    }

    /** The collection that it is about, if it is about no one revision. */
    default @Nullable CollectionId collection() {
        return null;
    }

    /** The copy of a {@link CopyEvent}. */
    default @Nullable Copy copy() {
        return null;
    }

    /** The notice of a {@link MessageEvent}. */
    default @Nullable Notice notice() {
        return null;
    }

    /** The type of the rule behind it. */
    default @Nullable String rule() {
        return null;
    }

    /** What a request, a demotion or a transform asks for. */
    default @Nullable RequestTerms terms() {
        return null;
    }

    /** Whether it gives up a blob that was lost from the spool. */
    default boolean endsInSpool() {
        return this instanceof CopyEvent event
                && event.type() == EventType.SPOOL_FREED
                && event.copy().orderId().equals(Copy.SPOOL);
    }

    static CopyEvent ofCopy(
            EventType type,
            GranuleKey granule,
            Copy copy,
            @Nullable String uri,
            @Nullable Instant startedAt,
            Instant now,
            String reason) {
        // Each failure, restore, repair and shipment is an event of its own; the others happen to a copy once.
        boolean recurs = type == EventType.TRANSFER_FAILED
                || type == EventType.RESTORE_REQUESTED
                || type == EventType.REPAIRED
                || type == EventType.SHIPPED;
        String id = StoredNames.hash(type, granule.flat(), copy.id(), recurs ? now : "");
        return new CopyEvent(id, now, type, JOB, granule, copy, uri, startedAt, reason, null);
    }

    static GranuleEvent ofGranule(
            EventType type,
            @Nullable String operationId,
            GranuleKey granule,
            String actor,
            Instant now,
            @Nullable String reason) {
        boolean recurs = type == EventType.DEMOTION_ORDERED || type == EventType.LEASE_EXTENDED;
        String id = StoredNames.hash(type, requireNonNullElse(operationId, ""), granule.flat(), recurs ? now : "");
        return new GranuleEvent(id, now, type, actor, operationId, granule, null, reason, null);
    }

    static OperationEvent ofOperation(
            EventType type,
            String operationId,
            CollectionId collection,
            String actor,
            Instant now,
            @Nullable String reason) {
        String id = StoredNames.hash(type, operationId, collection.flat());
        return new OperationEvent(id, now, type, actor, operationId, collection, reason, null);
    }

    static MessageEvent ofNotice(
            EventType type, Notice notice, @Nullable GranuleKey revision, Instant now, @Nullable String reason) {
        MessageDelivery delivery = notice.delivery();
        String id = StoredNames.hash(type, notice.collection().flat(), delivery.id(), delivery.attempt());
        return new MessageEvent(id, now, type, JOB, notice, revision, reason);
    }

    static RedriveEvent ofRedrive(EventType type, String operationId, Redrive redrive, String actor, Instant now) {
        String id = StoredNames.hash(type, operationId, redrive.id());
        return new RedriveEvent(id, now, type, actor, operationId, redrive);
    }

    static JobEvent ofJob(
            EventType type,
            @Nullable String rule,
            @Nullable CollectionId collection,
            @Nullable String subject,
            Instant since,
            Instant now,
            @Nullable String reason) {
        String scope = collection == null ? "" : collection.flat();
        String id = StoredNames.hash(type, String.valueOf(rule), scope, String.valueOf(subject), since);
        return new JobEvent(id, now, type, JOB, rule, collection, subject, since, reason);
    }
}
