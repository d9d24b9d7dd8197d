package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import com.google.common.xml.XmlEscapers;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.model.workflow.S3Spec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/**
 * As much of S3 as a tier needs, in memory and on loopback, with the archive classes that SeaweedFS lacks. All buckets
 * are one. An object of the class INTELLIGENT_TIERING starts in its archive tier.
 */
public final class ArchiveS3 implements AutoCloseable {
    private static final String CLASS = "x-amz-storage-class";
    private static final String RESTORE = "x-amz-restore";
    private static final String ARCHIVE_STATUS = "x-amz-archive-status";
    private static final String ONGOING = "ongoing-request=\"true\"";

    @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
    private record Answer(int status, Map<String, String> headers, byte[] body) {
        static Answer of(int status, String xml) {
            return new Answer(status, Map.of(), xml.getBytes(UTF_8));
        }

        static Answer error(int status, String code) {
            return of(status, "<Error><Code>" + code + "</Code><Message>refused</Message></Error>");
        }
    }

    private static final class Item {
        final Map<String, String> headers = new HashMap<>();
        final List<byte[]> parts = new ArrayList<>();
        boolean readable;

        Item(Headers request) {
            for (String name : List.of(CLASS, "x-amz-meta-sha256", "x-amz-checksum-sha256")) {
                headers.compute(name, (key, none) -> request.getFirst(key));
            }
            if ("INTELLIGENT_TIERING".equals(headers.get(CLASS))) {
                headers.put(ARCHIVE_STATUS, "ARCHIVE_ACCESS");
            }
            readable = !headers.getOrDefault(CLASS, "").matches("GLACIER|DEEP_ARCHIVE|INTELLIGENT_TIERING");
        }

        byte[] bytes() {
            return Bytes.concat(parts.toArray(byte[][]::new));
        }
    }

    /** The body of each request for a restore. */
    public final List<String> restoreRequests = new CopyOnWriteArrayList<>();

    private final Map<String, Item> objects = new TreeMap<>();
    private final Map<String, Item> uploads = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private String restoreRefusal = "";

    public ArchiveS3() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    public S3Spec spec() {
        URI endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        return new S3Spec(endpoint, "us-east-1", true, "id", "secret");
    }

    public synchronized void finishRestores() {
        for (Item item : objects.values()) {
            if (item.headers.remove(RESTORE, ONGOING)) {
                item.readable = true;
                if (item.headers.remove(ARCHIVE_STATUS) == null) {
                    item.headers.put(
                            RESTORE, "ongoing-request=\"false\", expiry-date=\"Fri, 1 Jan 2100 00:00:00 GMT\"");
                }
            }
        }
    }

    /** Restored copies go, and their headers linger. */
    public synchronized void expireRestores() {
        objects.values().forEach(item -> item.readable &= !item.headers.containsKey(RESTORE));
    }

    public synchronized void refuseRestores(String errorCode) {
        restoreRefusal = errorCode;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange, exchange.getRequestBody().readAllBytes());
            answer.headers().forEach(exchange.getResponseHeaders()::set);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            if (head) {
                exchange.getResponseHeaders().set("Content-Length", String.valueOf(answer.body().length));
            }
            boolean empty = head || answer.body().length == 0;
            exchange.sendResponseHeaders(answer.status(), empty ? -1 : answer.body().length);
            if (!empty) {
                exchange.getResponseBody().write(answer.body());
            }
        }
    }

    private synchronized Answer answer(HttpExchange exchange, byte[] body) {
        String key = exchange.getRequestURI().getPath().replaceFirst("/[^/]*/?", "");
        String method = exchange.getRequestMethod();
        Map<String, String> query = queryOf(exchange.getRequestURI());
        Headers headers = exchange.getRequestHeaders();
        if (key.isEmpty()) {
            return onBucket(query, new String(body, UTF_8));
        }
        if (query.containsKey("uploads")) {
            uploads.put(key, new Item(headers));
            return Answer.of(200, "<Result><UploadId>1</UploadId></Result>");
        }
        if (query.containsKey("uploadId")) {
            switch (method) {
                case "PUT" -> uploads.get(key).parts.add(body);
                case "POST" -> objects.put(key, uploads.remove(key));
                default -> uploads.remove(key);
            }
            return Answer.of(200, method.equals("POST") ? "<CompleteMultipartUploadResult/>" : "");
        }
        if (method.equals("PUT")) {
            objects.put(key, new Item(headers));
            objects.get(key).parts.add(body);
            return Answer.of(200, "");
        }
        if (method.equals("DELETE")) {
            objects.remove(key);
            return Answer.of(204, "");
        }
        Item item = objects.get(key);
        if (item == null) {
            return Answer.error(404, "NoSuchKey");
        }
        return switch (method) {
            case "HEAD" -> new Answer(200, Map.copyOf(item.headers), item.bytes());
            case "GET" -> item.readable ? read(item.bytes(), headers) : Answer.error(403, "InvalidObjectState");
            default -> restore(item, new String(body, UTF_8));
        };
    }

    private Answer onBucket(Map<String, String> query, String body) {
        StringBuilder xml = new StringBuilder("<Result>");
        if (query.containsKey("delete")) {
            Pattern.compile("<Key>(.*?)</Key>").matcher(body).results().forEach(key -> objects.remove(key.group(1)));
        } else if (query.containsKey("list-type")) {
            objects.forEach((key, item) -> {
                if (key.startsWith(query.getOrDefault("prefix", ""))) {
                    xml.append("<Contents><Key>%s</Key><Size>%s</Size></Contents>"
                            .formatted(XmlEscapers.xmlContentEscaper().escape(key), item.bytes().length));
                }
            });
        }
        return Answer.of(200, xml + "</Result>");
    }

    private Answer restore(Item item, String request) {
        restoreRequests.add(request);
        if (!restoreRefusal.isEmpty()) {
            return Answer.error(restoreRefusal.equals("RestoreAlreadyInProgress") ? 409 : 403, restoreRefusal);
        }
        if (request.contains("<Days>") == item.headers.containsKey(ARCHIVE_STATUS)) {
            return Answer.error(400, "InvalidArgument");
        }
        return ONGOING.equals(item.headers.put(RESTORE, ONGOING))
                ? Answer.error(409, "RestoreAlreadyInProgress")
                : Answer.of(202, "");
    }

    private static Answer read(byte[] bytes, Headers request) {
        if (!request.containsKey("Range")) {
            return new Answer(200, Map.of(), bytes);
        }
        List<String> ends =
                Splitter.on('-').splitToList(request.getFirst("Range").replace("bytes=", ""));
        int from = Integer.parseInt(ends.get(0));
        int to = ends.get(1).isEmpty() ? bytes.length : Integer.parseInt(ends.get(1)) + 1;
        return from < bytes.length
                ? new Answer(206, Map.of(), Arrays.copyOfRange(bytes, from, to))
                : Answer.error(416, "InvalidRange");
    }

    private static Map<String, String> queryOf(URI uri) {
        Map<String, String> query = new HashMap<>();
        for (String pair : Splitter.on('&').split(String.valueOf(uri.getRawQuery()))) {
            query.put(pair.replaceFirst("=.*", ""), URLDecoder.decode(pair.replaceFirst("[^=]*=?", ""), UTF_8));
        }
        return query;
    }
}
