package dev.weir.connectors.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.model.workflow.S3Spec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose fault a refusal is, against a server that answers as S3 would. */
class ImageFetcherTest {
    private volatile java.util.function.ToIntFunction<String> status = path -> 200;
    private HttpServer server;
    private ImageFetcher fetcher;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            int code = status.applyAsInt(exchange.getRequestURI().getPath());
            boolean body = code == 200 && exchange.getRequestMethod().equals("GET");
            exchange.sendResponseHeaders(code, body ? 1 : -1);
            if (body) {
                exchange.getResponseBody().write(7);
            }
            exchange.close();
        });
        server.start();
        URI endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        fetcher = new ImageFetcher(
                List.of(URI.create("s3://edge")), new S3Spec(endpoint, "us-east-1", true, "id", "key"), 100);
    }

    @AfterEach
    void stop() {
        fetcher.close();
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 403})
    void anObjectThatIsRefusedBesideAReadableOneIsItselfAtFault(int code) throws Exception {
        status = path -> path.endsWith("private.jpg") ? code : 200;
        assertThat(fetcher.fetch("s3://edge/good.jpg", size -> true)
                        .orElseThrow()
                        .content())
                .containsExactly(7);

        assertThatThrownBy(() -> fetcher.fetch("s3://edge/private.jpg", size -> true))
                .isInstanceOf(AccessDeniedException.class)
                .hasMessage("s3://edge/private.jpg: HTTP " + code);
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 403, 500})
    void aFaultOfTheWholeBucketWillPass(int code) throws Exception {
        fetcher.fetch("s3://edge/good.jpg", size -> true);
        status = path -> code;

        assertThatThrownBy(() -> fetcher.fetch("s3://edge/next.jpg", size -> true))
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContaining(String.valueOf(code));
    }
}
