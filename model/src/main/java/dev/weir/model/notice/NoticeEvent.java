package dev.weir.model.notice;

import dev.weir.model.reject.Reject;
import org.jspecify.annotations.Nullable;

/** What a source of notices has to say: exactly one of a notice, or a message that it could not take. */
public record NoticeEvent(@Nullable Notice notice, @Nullable Reject reject) {
    public static NoticeEvent of(Notice notice) {
        return new NoticeEvent(notice, null);
    }

    public static NoticeEvent of(Reject reject) {
        return new NoticeEvent(null, reject);
    }
}
