package dev.weir.catalog.table;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.CopyEvent;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.GranuleEvent;
import dev.weir.model.ledger.JobEvent;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.MessageEvent;
import dev.weir.model.ledger.OperationEvent;
import dev.weir.model.ledger.RedriveEvent;
import dev.weir.model.ledger.ReducedContent;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.notice.Notice;
import dev.weir.model.reject.Redrive;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@link LedgerEvent} and rows of the table {@code ledger}, for all that writes or reads that table.
 * The columns that a row has filled say which record it is, so rows of every release read the same way.
 */
public final class LedgerRows {
    private LedgerRows() {}

    public static Record write(Schema schema, LedgerEvent event, String site, Instant now) {
        TypedRow row = TypedRow.create(schema, site, now)
                .set("event_id", event.eventId())
                .set("event_time", event.eventTime())
                .set("event", event.type())
                .set("actor", event.actor())
                .set("operation_id", event.operationId())
                .set("rule", event.rule())
                .set("reason", event.reason());
        Optional.ofNullable(event.collection()).ifPresent(row::set);
        Optional.ofNullable(event.granule()).ifPresent(row::set);
        RequestTerms terms = event.terms();
        if (terms != null) {
            row.set("tier", terms.tier())
                    .set("lease_millis", terms.leaseMillis() == 0 ? null : terms.leaseMillis())
                    .set("transform", terms.rendition());
        }
        if (event instanceof CopyEvent about) {
            row.set("uri", about.uri())
                    .set("started_at", about.startedAt())
                    .set("blob", about.copy().blob())
                    .set("tier", about.copy().tier())
                    .set("order_id", about.copy().orderId())
                    .set("object_key", about.copy().objectKey());
            ReducedContent reduced = about.reduced();
            if (reduced != null) {
                row.set("transform", reduced.rendition())
                        .set("size_bytes", reduced.sizeBytes())
                        .set("sha256", reduced.sha256());
            }
        } else if (event instanceof ResultEvent about) {
            ResultColumns.write(about.made(), row.setStruct("reprocessing").set("spool_key", about.spoolKey()));
        } else if (event instanceof MessageEvent about) {
            Notice notice = about.notice();
            GranuleKey key = about.granule();
            row.set("granule_id", key == null ? notice.granuleId() : key.granuleId())
                    .set("uri", notice.delivery().source())
                    .set("attempt", notice.delivery().attempt())
                    .set("notice", NoticeJson.write(notice));
        } else if (event instanceof RedriveEvent about) {
            row.set(about.redrive().collection())
                    .set("uri", about.redrive().source())
                    .set("attempt", about.redrive().attempt())
                    .set("input", about.redrive().input());
        } else if (event instanceof JobEvent about) {
            row.set("uri", about.subject()).set("started_at", about.since());
        }
        return row.record();
    }

    public static LedgerEvent read(Record record) {
        TypedRow row = new TypedRow(record);
        String id = row.text("event_id");
        Instant time = row.time("event_time");
        EventType type = row.constant("event", EventType.class);
        String actor = row.text("actor");
        String operation = row.optionalText("operation_id");
        GranuleKey granule = row.optional("revision", Integer.class) == null ? null : row.granuleKey();
        String uri = row.optionalText("uri");
        String rule = row.optionalText("rule");
        String reason = row.optionalText("reason");

        if (type == EventType.REDRIVE_REQUESTED || type == EventType.REDRIVE_STARTED) {
            Redrive redrive = new Redrive(
                    row.collection(), row.text("uri"), row.get("attempt", Integer.class), row.optionalText("input"));
            return new RedriveEvent(id, time, type, actor, row.text("operation_id"), redrive);
        }
        if (type == EventType.REPROCESSED) {
            TypedRow made = new TypedRow(row.get("reprocessing", Record.class));
            return new ResultEvent(
                    id,
                    time,
                    row.text("operation_id"),
                    row.granuleKey(),
                    made.text("spool_key"),
                    ResultColumns.readReprocessing(made),
                    reason);
        }
        if (row.optionalText("notice") != null) {
            Notice notice = NoticeJson.read(row.text("notice"), Notice.class);
            return new MessageEvent(id, time, type, actor, notice, granule, reason);
        }
        if (row.optionalText("object_key") != null) {
            Copy copy = new Copy(row.text("blob"), row.text("tier"), row.text("order_id"), row.text("object_key"));
            Instant start = row.optionalTime("started_at");
            String why = requireNonNullElse(reason, "");
            return new CopyEvent(id, time, type, actor, row.granuleKey(), copy, uri, start, why, reducedOf(row));
        }
        if (granule != null) {
            return new GranuleEvent(id, time, type, actor, operation, granule, rule, reason, termsOf(row));
        }
        if (operation != null) {
            return new OperationEvent(id, time, type, actor, operation, row.collection(), reason, termsOf(row));
        }
        CollectionId collection = row.optionalText("collection") == null ? null : row.collection();
        return new JobEvent(id, time, type, actor, rule, collection, uri, row.time("started_at"), reason);
    }

    private static @Nullable RequestTerms termsOf(TypedRow row) {
        long leaseMillis = requireNonNullElse(row.optional("lease_millis", Long.class), 0L);
        return row.optionalText("tier") == null
                ? null
                : new RequestTerms(row.text("tier"), leaseMillis, row.optionalText("transform"));
    }

    private static @Nullable ReducedContent reducedOf(TypedRow row) {
        return row.optionalText("sha256") == null
                ? null
                : new ReducedContent(row.text("transform"), row.get("size_bytes", Long.class), row.text("sha256"));
    }
}
