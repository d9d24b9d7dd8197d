package dev.weir.model.notice;

import dev.weir.model.reject.Reject;
import org.jspecify.annotations.Nullable;

/** What a source of notices has to say: exactly one of a notice, a message that it could not take, or a withdrawal. */
public record NoticeEvent(
        @Nullable Notice notice,
        @Nullable Reject reject,
        @Nullable Withdrawal withdrawal) {
    public static NoticeEvent of(Notice notice) {
        return new NoticeEvent(notice, null, null);
    }

    public static NoticeEvent of(Reject reject) {
        return new NoticeEvent(null, reject, null);
    }

    public static NoticeEvent of(Withdrawal withdrawal) {
        return new NoticeEvent(null, null, withdrawal);
    }
}
