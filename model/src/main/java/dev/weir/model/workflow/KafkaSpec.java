package dev.weir.model.workflow;

import java.net.URI;
import java.util.List;
import java.util.Map;

/**
 * A topic of events.
 *
 * @param properties the client's own, such as those for TLS and SASL; they may hold secrets
 * @param allowedSources the only folders and S3 prefixes that an event may make Weir read from
 */
public record KafkaSpec(String bootstrap, String topic, Map<String, String> properties, List<URI> allowedSources)
        implements SourceSpec {

    public KafkaSpec {
        properties = Map.copyOf(properties);
        allowedSources = List.copyOf(allowedSources);
    }

    @Override
    public String toString() {
        return "KafkaSpec[topic=" + topic + "]";
    }
}
