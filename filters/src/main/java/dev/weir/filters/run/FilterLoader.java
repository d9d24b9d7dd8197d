package dev.weir.filters.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filters.builtin.HumanDetector;
import dev.weir.filters.builtin.ObjectDetector;
import dev.weir.filters.builtin.ThumbnailMaker;
import dev.weir.filters.value.FilterValues;
import dev.weir.filters.worker.FilterFailure;
import dev.weir.filters.worker.WorkerFilter;
import dev.weir.filters.worker.WorkerLaunch;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.store.FailureText;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.PluginSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Makes filters, starts their workers, and works out their fingerprints.
 *
 * @param log takes each line that a worker prints, with its filter's id before it
 */
public record FilterLoader(VisionFactory vision, Consumer<String> log) {
    /** Such an option names a model, if it names a file. Other options may name files that change as the filter runs. */
    private static final Pattern MODEL_OPTION = Pattern.compile("(.*_)?(model|weights)(_.*)?");

    private static final int FINGERPRINT_LENGTH = 16;

    /** What workers print goes to Weir's log. */
    public FilterLoader(VisionFactory vision) {
        this(
                vision,
                line -> LoggerFactory.getLogger(FilterLoader.class)
                        .info("{}", CharMatcher.javaIsoControl().replaceFrom(line, ' ')));
    }

    /**
     * Loads one of a collection's filters. Its fingerprint also covers what decides its input.
     *
     * @throws FilterFailure if it cannot start
     */
    public LoadedFilter load(FilterSpec spec, CollectionSpec collection) throws IOException {
        LoadedFilter loaded = spec.code() instanceof FilterProgram program
                ? load(spec.id(), program)
                : load(spec.id(), (BuiltInFilter) spec.code(), collection);
        String fingerprint = StoredNames.hash(
                loaded.fingerprint(),
                new TreeSet<>(spec.after()),
                requireNonNullElse(spec.when(), ""),
                collection.camera().detectFps());
        return new LoadedFilter(loaded.filter(), loaded.declared(), fingerprint.substring(0, FINGERPRINT_LENGTH));
    }

    /** Throws {@link FilterFailure} if it cannot start. */
    public LoadedFilter load(String id, FilterProgram program) throws IOException {
        Path folder = Path.of(program.folder());
        List<String> named =
                new ArrayList<>(program.language() == FilterProgram.Language.COMMAND ? program.command() : List.of());
        String code = program.entry() + named + program.options();
        FilterValues.parse(program.options()).forEachEntry((name, value) -> {
            if (MODEL_OPTION.matcher(name).matches()) {
                named.add(value.asText());
            }
        });
        Stream<Path> files = Stream.concat(
                Stream.ofNullable(program.file()).map(Path::of),
                named.stream()
                        .filter(word -> !word.contains("\0"))
                        .map(folder::resolve)
                        .filter(Files::isRegularFile));
        return fingerprinted(worker(id, WorkerLaunch.of(program)), code, folder, files);
    }

    private LoadedFilter load(String id, BuiltInFilter code, CollectionSpec collection) throws IOException {
        Filter filter =
                switch (code) {
                    case HUMAN_DETECTOR -> new HumanDetector();
                    case THUMBNAIL -> new ThumbnailMaker();
                    case OBJECT_DETECTOR -> {
                        ObjectDetector.Settings settings = ObjectDetector.Settings.of(vision, collection);
                        yield settings.models().stream().anyMatch(PluginSpec.class::isInstance)
                                ? worker(id, WorkerLaunch.of(settings))
                                : new ObjectDetector(settings);
                    }
                };
        return fingerprinted(filter, code.key(), Path.of(""), Stream.empty());
    }

    private Filter worker(String id, WorkerLaunch launch) throws IOException {
        return new WorkerFilter(id, launch, line -> log.accept(id + ": " + line));
    }

    /** Files count by their content alone, so that a workflow can move to another folder or machine. */
    private static LoadedFilter fingerprinted(Filter filter, String code, Path folder, Stream<Path> files)
            throws FilterFailure {
        Declaration declared = filter.declaration();
        try {
            Set<String> contents = new TreeSet<>();
            for (Path file : Stream.concat(files, declared.files().stream().map(folder::resolve))
                    .distinct()
                    .toList()) {
                contents.add(MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString());
            }
            return new LoadedFilter(filter, declared, StoredNames.hash(code, declared.version(), contents));
        } catch (IOException | InvalidPathException unreadable) {
            filter.close();
            throw new FilterFailure("a file that it depends on cannot be read: " + FailureText.describe(unreadable));
        }
    }
}
