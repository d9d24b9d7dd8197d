package dev.weir.model.rolloff;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;

/** Posts JSON to an operator's URL. */
public interface Webhook extends Serializable {
    /**
     * Returns once the server has answered with success.
     *
     * @param body text, numbers, booleans, lists and maps
     * @throws IOException whose message names the cause, and no part of the URL but its host
     */
    void post(URI url, Map<String, Object> body) throws IOException;
}
