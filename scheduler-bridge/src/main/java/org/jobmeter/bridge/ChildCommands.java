package org.jobmeter.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Unavailable;

/** Commands as child processes, with a time-out. */
record ChildCommands(Map<String, String> environment, Duration timeout) implements Commands {
    @Override
    public byte[] output(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw Failure.of("cannot run " + command.get(0) + " (is it on the PATH?)", e);
        }
        try {
            process.getOutputStream().close();
            Future<byte[]> output = drain(process.getInputStream());
            Future<byte[]> errors = drain(process.getErrorStream());
            byte[] bytes = output.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            String complaint = new String(errors.get(timeout.toMillis(), TimeUnit.MILLISECONDS), UTF_8);
            if (process.waitFor() != 0) {
                throw new Unavailable(command.get(0) + " failed: "
                        + complaint.lines().findFirst().orElse("no message"));
            }
            return bytes;
        } catch (TimeoutException e) {
            throw new Unavailable(command.get(0) + " gave no answer in " + timeout.toSeconds() + " s");
        } catch (IOException | ExecutionException e) {
            throw new Unavailable("cannot read from " + command.get(0), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable(command.get(0) + " was interrupted");
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
            }
            process.destroyForcibly();
        }
    }

    private static Future<byte[]> drain(InputStream stream) {
        FutureTask<byte[]> task = new FutureTask<>(stream::readAllBytes);
        Thread thread = new Thread(task, "command-output");
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
