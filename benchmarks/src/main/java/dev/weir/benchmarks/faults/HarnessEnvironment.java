package dev.weir.benchmarks.faults;

import com.google.common.collect.Streams;
import dev.weir.benchmarks.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Holds the servers, the disk and the job of a {@link FaultRun}. Closing it ends their processes, and so does Ctrl-C. */
final class HarnessEnvironment implements AutoCloseable {
    final Path work;
    final long seed;
    final HarnessServers servers;
    final JobDisk disk;
    final JobProcess job;
    final CommitTimes commits;
    final HarnessJournal journal;
    final InputFolder input;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    HarnessEnvironment(Path work, long seed, boolean mount) throws IOException {
        this.work = work;
        this.seed = seed;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        journal = own(new HarnessJournal(work.resolve("journal.jsonl")));
        servers = own(new HarnessServers(work.resolve("servers")));
        Path folder = Files.createDirectory(work.resolve("disk"));
        disk = own(mount ? mountIfAllowed(folder) : new FileSizeLimit("--no-mount"));
        input = new InputFolder(work.resolve("input/watched"), journal);
        job = own(new JobProcess(work, seed, disk, servers, input));
        commits = own(new CommitTimes(servers, disk));
    }

    /** The finished files below a folder of the disk, which the job may be changing. */
    List<File> filesIn(String folder) {
        File root = disk.reach(work.resolve("disk").resolve(folder)).toFile();
        return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(root))
                .filter(file -> file.isFile() && !file.getPath().contains("/.weir/"))
                .toList();
    }

    /** Runs a script of {@code benchmarks/faults} on this folder. */
    Programs.Result python(String script) throws IOException {
        return Programs.run(disk.command(List.of(
                Programs.TOOLS.resolve("bin/python").toString(),
                Programs.CHECKOUT.resolve("benchmarks/faults").resolve(script).toString(),
                work.toString())));
    }

    @Override
    public synchronized void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                System.err.println("Cannot clean up in " + work + ": " + e);
            }
        }
    }

    private synchronized <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    private static JobDisk mountIfAllowed(Path folder) {
        try {
            return Tmpfs.mount(folder);
        } catch (IOException refused) {
            return new FileSizeLimit("no tmpfs: " + refused.getMessage());
        }
    }
}
