package dev.weir.operators.archive;

import dev.weir.model.rolloff.Webhook;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Keeps what it is told, unless it is down. */
final class RecordingWebhook implements Webhook {
    private static final long serialVersionUID = 1L;

    final transient List<Map<String, Object>> bodies = new ArrayList<>();
    boolean down;

    @Override
    public void post(URI url, Map<String, Object> body) throws IOException {
        if (down) {
            throw new IOException(url.getHost() + " answered 503");
        }
        bodies.add(body);
    }

    List<Object> events() {
        return bodies.stream().map(body -> body.get("event")).toList();
    }
}
