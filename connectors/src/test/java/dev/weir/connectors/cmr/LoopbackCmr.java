package dev.weir.connectors.cmr;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A CMR of the test's own. Scripted answers go first; after them it searches its records. */
final class LoopbackCmr implements AutoCloseable {
    record Request(Map<String, String> query, Headers headers) {
        String from() {
            return query.get("revision_date[]");
        }

        String cursor() {
            return headers.getFirst("CMR-Search-After");
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final Deque<HttpHandler> script = new ConcurrentLinkedDeque<>();
    final List<Request> deletionRequests = new CopyOnWriteArrayList<>();
    volatile HttpHandler deletionFault;
    private final List<Map.Entry<String, Instant>> deletions = new CopyOnWriteArrayList<>();
    private final NavigableMap<Instant, String> records = new ConcurrentSkipListMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    LoopbackCmr() throws IOException {
        server.createContext("/search/granules.umm_json", exchange -> {
            Request request = requestOf(exchange);
            requests.add(request);
            (script.isEmpty() ? search(request) : script.remove()).handle(exchange);
        });
        server.createContext("/search/deleted-granules.json", exchange -> {
            Request request = requestOf(exchange);
            deletionRequests.add(request);
            (deletionFault == null ? deleted(request) : deletionFault).handle(exchange);
        });
        server.start();
    }

    private static Request requestOf(HttpExchange exchange) {
        Map<String, String> query = new HashMap<>();
        Splitter.on('&')
                .withKeyValueSeparator('=')
                .split(exchange.getRequestURI().getRawQuery())
                .forEach((key, value) -> query.put(URLDecoder.decode(key, UTF_8), URLDecoder.decode(value, UTF_8)));
        return new Request(query, exchange.getRequestHeaders());
    }

    void delete(String granuleUr, Instant time) {
        deletions.add(Map.entry(granuleUr, time));
    }

    /** As CMR does, it lists ten at most, in the order in which it learned of them. */
    private HttpHandler deleted(Request request) {
        Instant from = Instant.parse(request.query().get("revision_date"));
        var found = deletions.stream()
                .filter(each -> !each.getValue().isBefore(from))
                .toList();
        String body = found.stream()
                .limit(10)
                .map(each ->
                        """
                        {"granule-ur":"%1$s","concept-id":"G%1$s","revision-date":"%2$s"}""".formatted(each.getKey(), each.getValue().toString().replace("Z", "+0000")))
                .collect(Collectors.joining(",", "[", "]"));
        return answer(200, body, "CMR-Hits", String.valueOf(found.size()));
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/search");
    }

    Request last() {
        return Iterables.getLast(requests);
    }

    void publish(String conceptId, Instant revised, String umm) {
        records.put(revised, """
                {"meta":{"concept-id":"%s","revision-id":2,"revision-date":"%s"},"umm":%s}""".formatted(conceptId, revised, umm));
    }

    /** The headers come as name, value, name, value. */
    static HttpHandler answer(int status, String body, String... headers) {
        return exchange -> {
            try (exchange) {
                for (int i = 0; i < headers.length; i += 2) {
                    exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
                }
                exchange.getResponseHeaders().add("Connection", "close");
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        };
    }

    /** Every page is short, with two records at most, and the last one still has a cursor. */
    private HttpHandler search(Request request) {
        var found = records.tailMap(Instant.parse(request.from().replace(",", "")), true);
        var page = found.entrySet().stream()
                .filter(each -> request.cursor() == null || each.getKey().isAfter(Instant.parse(request.cursor())))
                .limit(Math.min(2, Integer.parseInt(request.query().get("page_size"))))
                .toList();
        String body = page.stream()
                .map(Map.Entry::getValue)
                .collect(Collectors.joining(" ,\n", "{\"hits\":" + found.size() + ",\"items\":[", "]}"));
        return page.isEmpty()
                ? answer(200, body)
                : answer(
                        200,
                        body,
                        "CMR-Search-After",
                        Iterables.getLast(page).getKey().toString());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
