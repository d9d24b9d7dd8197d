package dev.weir.filters.run;

import static dev.weir.model.granule.FilterResult.Status.BLOCKED;
import static dev.weir.model.granule.FilterResult.Status.FAILED;
import static dev.weir.model.granule.FilterResult.Status.OK;
import static dev.weir.model.granule.FilterResult.Status.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.weir.filters.FilterFolder;
import dev.weir.filters.content.BadFrame;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.SourceFile;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.vision.Decoder;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.testing.MemoryStore;
import dev.weir.testing.Samples;
import dev.weir.vision.video.FfmpegVideos;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterRunnerTest {
    private static final byte[] ORANGE = FilterFolder.still(0xff8000);

    /** The granule's id says what it does wrong, after it has given one result of each kind. */
    private static final String MISBEHAVING = """
        @weir.filter(columns={"pid": int}, rows={"n": int})
        def first(granule, out):
            out.columns(pid=os.getpid())
            out.row(n=1)
            out.blob("part.txt", b"part")
            held = []
            if granule.id == "throws": {}["missing"]
            if granule.id == "exits": os._exit(7)
            if granule.id == "crashes": ctypes.string_at(0)
            if granule.id == "orphans":
                if os.fork() == 0: time.sleep(600)
                os.abort()
            if granule.id == "hangs": time.sleep(600)
            if granule.id == "mistypes": out.columns(pid="many")
            if granule.id == "invents": out.columns(colour=1)
            if granule.id == "climbs": out.blob("../up", b"")
            if granule.id == "prints":
                print('{"type": "done"}')
                os.write(1, b"from C\\n")
            while granule.id == "eats":
                held.append(b"x" * 20_000_000)
                time.sleep(0.02)

        @weir.filter(columns={"ran": bool})
        def other(granule, out):
            out.columns(ran=True)
        """;

    private final MemoryStore spool = new MemoryStore("spool");
    private final Decoder decoder = new FilterFolder.CountingVision().decoder();
    private final List<FilterRunner> runners = new ArrayList<>();
    private FilterFolder folder;
    private CollectionSpec collection;

    @BeforeEach
    void open(@TempDir Path root) {
        folder = new FilterFolder(root);
    }

    @AfterEach
    void close() {
        runners.forEach(FilterRunner::close);
        decoder.close();
        assertThat(ProcessHandle.current()
                        .descendants()
                        .filter(ProcessHandle::isAlive)
                        .map(ProcessHandle::onExit))
                .as("workers that are left")
                .allSatisfy(exit -> assertThat(exit).succeedsWithin(Duration.ofSeconds(30)));
    }

    @Test
    void whateverAFilterDoesWrongCostsOnlyItsResultForThatGranule() throws IOException {
        start(MISBEHAVING, """
            {id: first, python: "own.py:first", timeout: 3s, max_memory: 200 MB},
            {id: after, python: "own.py:other", after: [first]},
            {id: beside, python: "own.py:other"}""");
        Map<String, List<String>> causes = Map.of(
                "throws",
                List.of("KeyError: 'missing'", "Traceback", "own.py\", line 8"),
                "exits",
                List.of("exited with the status 7"),
                "crashes",
                List.of("SIGSEGV"),
                "orphans",
                List.of("SIGABRT"),
                "hangs",
                List.of("no answer within its timeout of 3s"),
                "eats",
                List.of("more than its max_memory of 200 MB"),
                "mistypes",
                List.of("pid", "many"),
                "invents",
                List.of("colour"),
                "climbs",
                List.of("a blob's name"));
        for (Map.Entry<String, List<String>> cause : causes.entrySet()) {
            Findings found = run(cause.getKey(), ORANGE);

            assertThat(found.failures()).containsOnlyKeys("first");
            assertThat(found.failures().get("first")).contains(cause.getValue());
            assertThat(statuses(found)).containsExactly(FAILED, BLOCKED, OK);
            assertThat(found.results().get(0))
                    .extracting(FilterResult::columns, FilterResult::rows)
                    .containsExactly("{}", "[]");
            assertThat(spool.below(SpoolLayout.BLOBS + cause.getKey())).isEmpty();
        }
        assertThat(statuses(run("fine", ORANGE))).containsOnly(OK);
    }

    @Test
    void aWorkerOutlivesGranulesExceptionsAndPrints() throws IOException {
        start(MISBEHAVING, "{id: first, python: 'own.py:first'}");

        String before = columns(run("fine", ORANGE), "first");
        assertThat(statuses(run("throws", ORANGE))).containsExactly(FAILED);
        Findings printed = run("prints", ORANGE);

        assertThat(columns(printed, "first")).isEqualTo(before);
        assertThat(printed.blobs()).extracting(Blob::name).containsExactly("first/part.txt");
        await().untilAsserted(() -> assertThat(folder.log).contains("first: {\"type\": \"done\"}", "first: from C"));
    }

    @Test
    void aFilterSeesThePixelsAndTheResultsBeforeItAndEachStillIsDecodedOnce() throws IOException {
        start("""
            @weir.filter(columns={"at": datetime.datetime, "corner": list[int]}, rows={"name": str}, detections=True)
            def finder(granule, out):
                for frame in granule.frames():
                    out.row(name=frame.name)
                    out.detection(frame, "Car", 0.5, 3, 0, 2, 1)
                    out.columns(at=frame.time, corner=frame.image[0, 0])
                out.blob("note.txt", b"hello")

            @weir.filter(columns={"seen": str})
            def reader(granule, out):
                frame, found = next(iter(granule.frames())), granule.results["finder"]
                car = frame.detections[0]
                out.columns(seen=" ".join(map(str, [
                    car.label, frame.region(car.x, car.y, car.width, car.height).tolist(), frame.scaled(4).shape, found.columns["at"].second,
                    found.rows[1]["name"], found.blob("note.txt").decode(), [os.path.getsize(file.path) > 0 for file in granule.files]])))

            @weir.filter(columns={"seen": int})
            def apart(granule, out):
                out.columns(seen=len(granule.results) + sum(len(frame.detections) for frame in granule.frames()))
            """, """
            {id: reader, python: "own.py:reader", after: [finder], when: "counts.car == 2"},
            {id: never, python: "own.py:reader", after: [finder], when: "counts.bus > 0"},
            {id: apart, python: "own.py:apart"},
            {id: finder, python: "own.py:finder"}""");
        int decoded = FilterFolder.DECODED.get();

        Findings found = run("g", ORANGE, FilterFolder.still(0x010203));

        assertThat(found.failures()).isEmpty();
        assertThat(columns(found, "finder")).isEqualTo("{\"at\":\"2026-05-01T12:00:01Z\",\"corner\":[1,2,3]}");
        assertThat(columns(found, "reader"))
                .contains("car [[[255, 128, 0], [0, 0, 0]]] (2, 4, 3) 1 1.png hello [True, True]");
        assertThat(found.resultOf("never").orElseThrow().status()).isEqualTo(SKIPPED);
        assertThat(columns(found, "apart")).isEqualTo("{\"seen\":0}");
        assertThat(FilterFolder.DECODED.get() - decoded).isEqualTo(2);
    }

    @Test
    void nothingIsDecodedForAFilterThatAsksForNoPixelsAndABadStillIsLeftOutForOneThatDoes() throws IOException {
        start(
                """
            @weir.filter(columns={"frames": int})
            def count(granule, out, look):
                out.columns(frames=len([frame.image if look else frame for frame in granule.frames()]))
            """,
                "{id: blind, python: 'own.py:count', options: {look: false}}, {id: sighted, python: 'own.py:count', options: {look: true}}");

        Findings found = run("g", ORANGE, Arrays.copyOf(ORANGE, 40), ORANGE);

        assertThat(columns(found, "blind")).isEqualTo("{\"frames\":3}");
        assertThat(columns(found, "sighted")).isEqualTo("{\"frames\":2}");
        assertThat(found.failures()).isEmpty();
        assertThat(found.badFrames())
                .extracting(BadFrame::name, BadFrame::code)
                .containsExactly(tuple("1.png", RejectCode.TRUNCATED_IMAGE));
    }

    @Test
    void aClipGivesEachFilterTheSameFramesAtTheirTimes() throws IOException {
        start(
                """
            import zlib

            @weir.filter(rows={"time": datetime.datetime, "crc": int})
            def sums(granule, out, step):
                for frame in sorted(list(granule.frames())[::step], key=lambda frame: frame.time, reverse=step < 0):
                    out.row(time=frame.time, crc=zlib.crc32(frame.image.tobytes()))
            """,
                "{id: forth, python: 'own.py:sums', options: {step: 1}}, {id: back, python: 'own.py:sums', options: {step: -1}}");

        Findings found = run(chunk("g", 0), GranuleContent.Kind.CLIP, sources(FilterFolder.clip()));

        List<JsonNode> forth =
                Lists.newArrayList(FilterValues.parse(found.results().get(0).rows()));
        assertThat(forth).hasSize(60).extracting(row -> row.get("crc")).doesNotHaveDuplicates();
        assertThat(forth.get(2).get("time").asText()).isEqualTo("2026-05-01T12:00:01Z");
        assertThat(FilterValues.parse(found.results().get(1).rows())).containsExactlyElementsOf(Lists.reverse(forth));
    }

    @Test
    void aClipIsRejectedOnceHoweverManyOfItsFramesADetectorFailsOn() throws IOException {
        start("""
            @weir.filter(detections=True)
            def fussy(granule, out):
                for frame in granule.frames():
                    out.reject_frame(frame, "too dark")
            """, "{id: fussy, python: 'own.py:fussy'}");

        assertThat(run(chunk("g", 0), GranuleContent.Kind.CLIP, sources(FilterFolder.clip()))
                        .badFrames())
                .containsExactly(new BadFrame("0.png", RejectCode.DETECTOR_FAILED, "too dark"));
    }

    @Test
    void aFilterReadsTheThumbnailOfOneBeforeIt() throws IOException {
        start("""
            @weir.filter(columns={"start": str})
            def peek(granule, out):
                out.columns(start=granule.results["small"].blob("thumbnail.jpg")[:2].hex())
            """, "{id: small, uses: thumbnail}, {id: peek, python: 'own.py:peek', after: [small]}");

        assertThat(columns(run("g", ORANGE), "peek")).contains("ffd8");
    }

    @Test
    void codeThatHasChangedATypeSinceTheStartIsNotRun() throws IOException {
        String code = "@weir.filter(columns={%s})\ndef own(granule, out): out.columns(v=None)";
        start(code.formatted("'v': int"), "{id: own, python: 'own.py:own'}");
        folder.python(code.formatted("'v': str"));

        assertThat(run("g", ORANGE).failures().get("own")).contains("changed the type of v", "restart the job");

        folder.python(code.formatted("'v': int, 'more': str"));
        runners.forEach(FilterRunner::close);
        assertThat(statuses(run("g", ORANGE))).containsExactly(OK);
    }

    @Test
    void aProgramThatCannotStartIsNamedWithTheRemedy() throws IOException {
        Path script = Files.writeString(
                folder.root.resolve("own.sh"),
                "#!/bin/sh\r\nread start; echo '{\"type\": \"declaration\", \"column\": {}}'\n");
        assertThatThrownBy(() -> start("", "{id: a, command: [./own.sh]}")).hasMessageContaining("chmod +x");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));

        Map.of(
                        "command: [./own.sh]",
                        "no Windows line end",
                        "command: [own.sh]",
                        "write ./own.sh",
                        "command: ['sh own.sh']",
                        "an item of its own",
                        "command: [sh, own.sh]",
                        "the key \"column\"",
                        "python: 'own.py:f'",
                        "No module named 'absent' in /")
                .forEach((keys, remedy) -> assertThatThrownBy(() -> start("import absent", "{id: a, " + keys + "}"))
                        .hasMessageContaining(remedy));
    }

    @Test
    void aForgottenAfterAndAMisspeltBlobRouteAreLogged() throws IOException {
        start("""
            @weir.filter()
            def own(granule, out):
                out.blob("worst.png", bytes(len(next(granule.frames()).detections)))
            """, "{id: own, python: 'own.py:own'}", "blobs: {own/wrost.png: {priority: 1, tier: cold}}");

        assertThat(List.of(run("a", ORANGE), run("b", ORANGE)))
                .allSatisfy(found -> assertThat(found.failures()).isEmpty());

        await().untilAsserted(() -> assertThat(String.join("\n", folder.log))
                .containsOnlyOnce("no detector is listed under `after`")
                .containsOnlyOnce("a route names the blob own/wrost.png, and the filter gave only own/worst.png"));
    }

    @Test
    void imagesOfAnySizeStayAsTheyCameThoughTheyShareOneFileThatHasNoName() throws IOException {
        start("""
            @weir.filter(columns={"seen": str})
            def own(granule, out):
                images = [frame.scaled(size) for size in (8, 64, 16) for frame in granule.frames()]
                shared = [line.split(None, 5)[5].strip() for line in open("/proc/self/maps") if "weir-image-" in line]
                out.columns(seen=f"{[image[0, 0].tolist() for image in images]} {[name[-9:] for name in shared]}")
            """, "{id: own, python: 'own.py:own'}");

        assertThat(columns(run("g", FilterFolder.still(0xff0000), FilterFolder.still(0x0000ff)), "own")
                        .replaceAll("25\\d", "F")
                        .replaceAll("\\d", "0"))
                .contains("[" + String.join(", ", Collections.nCopies(3, "[F, 0, 0], [0, 0, F]")) + "] ['(deleted)']");
    }

    @Test
    void aFaultOfTheStoreIsNoFailureOfTheFilterEvenIfItCatchesIt() throws IOException {
        start("""
            @weir.filter()
            def careless(granule, out):
                try:
                    [frame.image for frame in granule.frames()]
                except Exception:
                    pass
            """, "{id: careless, python: 'own.py:careless'}");
        SourceFile lost = new SourceFile("0.png", Samples.NOON, () -> {
            throw new IOException("the spool is down");
        });

        assertThatThrownBy(() -> run(chunk("g", 0), GranuleContent.Kind.STILLS, List.of(lost)))
                .hasMessage("the spool is down");
    }

    @Test
    void stateGoesOnThroughFailuresAndRestartsAndNeverSeesTimeGoBack() throws IOException {
        String code = """
            @weir.filter(columns={"seen": str}, state=True)
            def recall(granule, out):
                granule.state["seen"] = granule.state.get("seen", "") + granule.id
                if granule.id == "x": os._exit(1)
                out.columns(seen=granule.state["seen"])
            """;
        String filters = "{id: recall, python: 'own.py:recall'}";
        start(code, filters);
        assertThat(List.of(seen("a", 10), seen("x", 20), seen("b", 30), seen("p", 1), seen("q", 2)))
                .containsExactly("a", "", "ab", "p", "pq");

        start(code, filters);
        assertThat(seen("c", 40)).isEqualTo("abc");
        assertThat(spool.below(SpoolLayout.STATES))
                .as("two versions of each state")
                .hasSize(4);

        start(code + "# changed", filters);
        assertThat(seen("d", 50)).isEqualTo("d");
    }

    @Test
    void aFingerprintChangesWithTheCodeItsModulesItsOptionsAndItsModelAlone() throws IOException {
        String code = "import helper\n@weir.filter()\ndef look(granule, out, model, size): pass\n";
        Files.writeString(folder.root.resolve("helper.py"), "");
        Files.writeString(folder.root.resolve("m.onnx"), "1");
        List<String> prints = new ArrayList<>(List.of(fingerprint(code, "size: 1")));
        assertThat(fingerprint(code, "size:   1 ")).isEqualTo(prints.get(0));

        prints.add(fingerprint(code, "size: 2"));
        prints.add(fingerprint(code + "\n#", "size: 1"));
        Files.writeString(folder.root.resolve("m.onnx"), "2");
        prints.add(fingerprint(code, "size: 1"));
        Files.writeString(folder.root.resolve("helper.py"), "A = 1");
        prints.add(fingerprint(code, "size: 1"));

        assertThat(prints).doesNotHaveDuplicates();
    }

    @Test
    void aJarRunsInAJvmOfItsOwnThatMayDie() throws IOException {
        Path source = Files.writeString(folder.root.resolve("Wear.java"), """
            import dev.weir.filter.*;
            public class Wear implements Filter {
                public Declaration declaration() { return Declaration.EMPTY.withColumn("red", ColumnType.INT); }
                public void apply(FilterInput granule, FilterOutput out) throws Exception {
                    System.out.println("{\\"type\\": \\"done\\"}");
                    var held = new java.util.ArrayList<byte[]>();
                    switch (granule.header().id()) {
                        case "throws" -> throw new IllegalStateException("worn out");
                        case "exits" -> System.exit(9);
                        case "eats" -> { while (true) held.add(new byte[50_000_000]); }
                        default -> out.column("red", granule.frame(0).get().pixels(PixelRequest.WHOLE).bytes().get(0) & 255);
                    }
                }
            }
            """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(folder.root.resolve("own.jar")))) {
            out.putNextEntry(new JarEntry("Wear.class"));
            Files.copy(folder.root.resolve("Wear.class"), out);
        }
        start("", "{id: wear, jar: own.jar, class: Wear, max_memory: 300 MB}");

        assertThat(run("throws", ORANGE).failures().get("wear")).contains("worn out", "Wear.java:8");
        assertThat(run("exits", ORANGE).failures().get("wear")).contains("status 9");
        assertThat(run("eats", ORANGE).failures().get("wear")).containsAnyOf("OutOfMemoryError", "max_memory");
        assertThat(columns(run("fine", ORANGE), "wear")).isEqualTo("{\"red\":255}");
    }

    @Test
    void aCommandThatBreaksTheProtocolFailsWithTheCause() throws IOException {
        Files.writeString(folder.root.resolve("own.sh"), """
            read start; echo '{"type": "declaration", "columns": {"n": "int", "x": "float"}}'
            while read granule; do case $granule in
              *'"id":"mixes"'*) echo 'oops{"type": "done"}';;
              *'"id":"lies"'*) echo '{"type": "blob", "name": "b", "bytes": 100}'; exit;;
              *'"id":"rambles"'*) echo '{"type": "hello"}';;
              *) echo 'a stray line'; echo '{"type": "columns", "values": {"n": 4, "x": NaN}}'; echo '{"type": "done"}';;
            esac; done
            """);
        start("", "{id: own, command: [sh, own.sh]}");

        assertThat(run("mixes", ORANGE).failures().get("own")).contains("not one JSON object", "oops");
        assertThat(run("lies", ORANGE).failures().get("own")).contains("exited with the status 0");
        assertThat(run("rambles", ORANGE).failures().get("own")).contains("\"hello\"");
        assertThat(columns(run("fine", ORANGE), "own")).isEqualTo("{\"n\":4,\"x\":null}");
    }

    private String fingerprint(String code, String options) throws IOException {
        start(code, "{id: look, python: 'own.py:look', options: {model: m.onnx, " + options + "}}");
        return run("g", ORANGE).results().get(0).fingerprint();
    }

    /** Runs a chunk that begins so many seconds after noon, and commits it. */
    private String seen(String id, int seconds) throws IOException {
        Findings found = run(chunk(id, seconds), GranuleContent.Kind.STILLS, sources(ORANGE));
        spool.below(SpoolLayout.PACKING).clear();
        return FilterValues.parse(columns(found, "recall")).path("seen").asText();
    }

    private void start(String python, String filters) throws IOException {
        start(python, filters, "");
    }

    private void start(String python, String filters, String routeKeys) throws IOException {
        runners.forEach(FilterRunner::close);
        runners.clear();
        folder.python(python);
        collection = folder.load("{collections: [{name: gate, source: {folder: in}, routes: [{priority: 1, tier: hot, "
                        + routeKeys + "}], filters: [" + filters + "]}]}")
                .collections()
                .get(0);
        collection
                .allFilters()
                .filters()
                .forEach(filter -> runners.add(new FilterRunner(filter, collection, folder.loader, () -> {})));
    }

    private Findings run(String id, byte[]... stills) throws IOException {
        return run(chunk(id, 0), GranuleContent.Kind.STILLS, sources(stills));
    }

    private Findings run(Granule granule, GranuleContent.Kind kind, List<SourceFile> files) throws IOException {
        try (GranuleContent content =
                new GranuleContent(kind, files, Decoding.of(decoder, new FfmpegVideos(), collection))) {
            Findings found = Findings.NONE;
            for (FilterRunner runner : runners) {
                found = runner.run(granule, content, found, new ResultSpool(spool, granule));
            }
            return found;
        }
    }

    private static Granule chunk(String id, int seconds) {
        return Samples.granule(id, Samples.NOON.plusSeconds(seconds), 1, "hot").granule();
    }

    private static List<SourceFile> sources(byte[]... files) {
        return IntStream.range(0, files.length)
                .mapToObj(i -> new SourceFile(
                        i + ".png", Samples.NOON.plusSeconds(i), () -> new ByteArrayInputStream(files[i])))
                .toList();
    }

    private static List<FilterResult.Status> statuses(Findings found) {
        return Lists.transform(found.results(), FilterResult::status);
    }

    private static String columns(Findings found, String id) {
        return found.resultOf(id).orElseThrow().columns();
    }
}
