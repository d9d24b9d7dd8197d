package dev.weir.model.notice;

import dev.weir.model.naming.Names;
import dev.weir.model.workflow.CollectionId;
import org.jspecify.annotations.Nullable;

/** Puts a notice in the DataReader's queue, or takes it out. It stays until the catalog shows what came of it. */
public record FetchChange(
        CollectionId collection, String fetchId, @Nullable Admitted admitted) {
    public static FetchChange issue(Admitted admitted) {
        return new FetchChange(admitted.notice().collection(), idOf(admitted), admitted);
    }

    public static FetchChange withdraw(Admitted admitted) {
        return new FetchChange(admitted.notice().collection(), idOf(admitted), null);
    }

    private static String idOf(Admitted admitted) {
        Delivery delivery = admitted.notice().delivery();
        return Names.hash(admitted.key().flat(), delivery.id(), delivery.attempt());
    }
}
