package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.jobmeter.bridge.Patterns.first;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jobmeter.bridge.Events;
import org.jobmeter.bridge.Patterns;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jspecify.annotations.Nullable;

/** Reads one job of {@code bjobs -l}, {@code bhist -l} or {@code bacct -l}, with or without {@code -gpu}. */
final class LongListing {
    static final Pattern START = Pattern.compile("(?m)^Job <(\\d+(?:\\[\\d+])?)>, (?=User|Job Name)");

    private static final Pattern EVENT = Pattern.compile("(" + LsfTimes.TIME.pattern() + "): (?<what>.*)");
    private static final Pattern PAIR = Pattern.compile(
            "(GPU ID|Total Execution Time|(?:GPU )?Energy Consumed|SM Utilization|Memory Utilization|Max GPU Memory Used)[^:]*:(.*)");
    private static final Pattern HOSTS =
            Pattern.compile("\\bon (?:\\d+ Hosts/Processors |Host\\(s\\) )?((?:<[^>]+> ?)+)");
    private static final Pattern ALLOCATED =
            Pattern.compile(" *(\\S+)? +\\d+ +(\\d+) +(?:\\S+ +\\S+ +)??([A-Za-z]\\S+) +[\\d.]+[GM] .*");
    private static final int WRAP_COLUMN = 79;

    private final LsfTimes times;
    private final LsfSite site;
    private final Consumer<JobEvent> events;
    private final Map<String, String> models = new HashMap<>();
    private LsfJob job;
    private @Nullable Instant lastAt;
    private GpuFigureText figures;
    private String section = "";
    private String host = "";

    private LongListing(String id, LsfSite site, LsfTimes times, Consumer<JobEvent> events) {
        job = new LsfJob(id);
        job.requirementWhole = false;
        figures = new GpuFigureText("", job);
        this.site = site;
        this.times = times;
        this.events = events;
    }

    static void read(String id, String text, LsfSite site, LsfTimes times, Consumer<JobEvent> events) {
        LongListing listing = new LongListing(id, site, times, events);
        List<String> lines = unwrap(text);
        listing.head(lines.get(0));
        lines.stream().skip(1).forEach(listing::take);
        if (listing.job.submittedAt == null) {
            throw new Failure("job " + id + " has no line that tells of its submission");
        }
        listing.job
                .totals
                .getGpus()
                .forEach(gpu -> gpu.setModel(listing.models.get(gpu.getHost() + " " + gpu.getId())));
        events.accept(listing.job.imported(site, listing.lastAt));
    }

    /** LSF breaks a line in mid-word at column 79, and indents the rest by 21 blanks, or 26 where times have a year. */
    private static List<String> unwrap(String text) {
        int indent = LsfTimes.TIME
                        .matcher(text)
                        .results()
                        .findFirst()
                        .filter(time -> time.group(7) != null)
                        .isPresent()
                ? 26
                : 21;
        List<String> lines = new ArrayList<>();
        int before = 0;
        for (String line : text.lines().toList()) {
            // An editor may have cut a blank off the end of the line before.
            boolean full = before == WRAP_COLUMN || before == WRAP_COLUMN - 1;
            if (full
                    && line.startsWith(" ".repeat(indent))
                    && !line.strip().startsWith("GPU ID:")
                    && !line.strip().startsWith("HOST:")) {
                lines.add(lines.remove(lines.size() - 1) + " ".repeat(WRAP_COLUMN - before) + line.substring(indent));
            } else {
                lines.add(line);
            }
            before = line.length();
        }
        return lines;
    }

    /** A value can hold an angle bracket itself, so it ends only at one that the next label or the end follows. */
    private static @Nullable String value(String line, String label) {
        Matcher value = Patterns.matcher(line, "(?:^|[,:] )" + label + " <(.*?)>(?=, [A-Z\\d]|[;.]? *$)");
        return value.find() && !value.group(1).isBlank() ? value.group(1).strip() : null;
    }

    private void head(String whole) {
        String line = Patterns.without(whole, ", Command <.*"); // A command can hold anything.
        job.user = value(line, "User");
        job.name = value(line, "Job Name");
        job.project = value(line, "Project");
        job.queue = value(line, "Queue");
        job.group = value(line, "User Group");
        job.application = value(line, "Application");
        job.interactive = line.contains("Interactive") ? true : null;
    }

    private void take(String line) {
        Matcher event = EVENT.matcher(line);
        Matcher pair = PAIR.matcher(line.strip());
        if (event.matches()) {
            lastAt = times.parse(event.group(1), job.submittedAt);
            happen(event.group("what").strip(), requireNonNull(lastAt));
        } else if (pair.matches()) {
            figures.take(pair.group(1), pair.group(2));
        } else if (line.strip().startsWith("HOST: ")) {
            figures = new GpuFigureText(line.strip().replaceFirst("HOST: ([^;]*).*", "$1"), job);
        } else if (line.startsWith("Summary of time")) {
            lastAt = requireNonNullElse(times.parse(line, job.submittedAt), requireNonNullElse(lastAt, Instant.EPOCH));
        } else {
            detail(line);
        }
    }

    private void happen(String what, Instant at) {
        if (what.startsWith("Submitted")) {
            job.submittedAt = at;
            job.queue = Optional.ofNullable(value(what, "to Queue")).orElse(job.queue);
            job.asked = value(what, "Requested Resources");
            job.gpuOptions =
                    what.contains("Requested GPU") ? requireNonNullElse(value(what, "Requested GPU"), "-") : null;
            job.slotsAsked = first(what, "\\b(\\d{1,7}) (?:Task\\(s\\)|Processors Requested)")
                    .map(Integer::valueOf)
                    .orElse(1);
        } else if (Patterns.matches(what, "(\\[\\d+] )?([Dd]ispatched|[Ss]tarted)\\b.*")) {
            start(Patterns.without(what, "^\\[\\d+] ").replaceFirst("^Dispatched to ", "Dispatched on "), at);
        } else if (what.startsWith("External Message") && what.contains(":gpus=") && job.gpus.isEmpty()) {
            job.allocate(what.substring(what.indexOf('"') + 1));
        } else if (Patterns.matches(what, "(Done successfully|Exited|Completed <).*")) {
            boolean done = what.startsWith("Done") || what.startsWith("Completed <done>");
            job.end(
                    requireNonNullElse(job.endedAt, at),
                    done,
                    Optional.ofNullable(Terminations.in(what)).orElse(job.endedAt == null ? null : job.reason));
            job.exitCode = done
                    ? Integer.valueOf(0)
                    : first(what, "exit code (\\d{1,3})")
                            .map(Integer::valueOf)
                            .or(() -> first(what, "by signal (\\d{1,2})").map(signal -> 128 + Integer.parseInt(signal)))
                            .orElse(job.exitCode);
        } else if (job.startedAt != null && job.endedAt == null && Patterns.matches(what, "(Suspended|Running;).*")) {
            boolean suspended = what.startsWith("Suspended");
            job.state = suspended ? JobState.SUSPENDED : JobState.RUNNING;
            JobEvent event = Events.of(
                    suspended ? EventKind.SUSPENDED : EventKind.RESUMED, at, job.job(site), job.placement(site));
            event.setImported(true);
            events.accept(event);
        }
        first(what, "CPU time used is (\\d{1,12}(?:\\.\\d+)?) ")
                .ifPresent(seconds -> job.totals.setCpuSeconds(Double.valueOf(seconds)));
    }

    private void start(String what, Instant at) {
        if (job.startedAt != null) { // bhist shows every run of a requeued job.
            job.endedAt = requireNonNullElse(job.endedAt, at);
            job.state = JobState.REQUEUED;
            events.accept(job.imported(site, at));
            job = job.again(job.id);
        }
        job.startedAt = at;
        job.state = JobState.RUNNING;
        job.requirementWhole = true;
        job.effective = value(what, "Effective RES_REQ");
        // The allocated slots come last, where they are given.
        HOSTS.matcher(what)
                .results()
                .reduce((tasks, slots) -> slots)
                .ifPresent(hosts -> job.place(
                        List.of(hosts.group(1).strip().replaceAll("^<|>$", "").split("> ?<", -1))));
    }

    private void detail(String line) {
        String text = line.strip();
        Matcher allocated = ALLOCATED.matcher(line);
        if (Patterns.matches(text, "[A-Z_ ]+(:|LIMIT)") || text.startsWith("CPU_T ")) {
            section = text;
        } else if (section.startsWith("CPU_T ") && Patterns.matches(text, "\\d[\\d.]* .*")) {
            String[] columns = text.split(" +", -1);
            job.totals.setCpuSeconds(
                    job.startedAt == null || !Patterns.matches(columns[0], "\\d+(\\.\\d+)?")
                            ? null
                            : Double.valueOf(columns[0]));
            job.totals.setMemoryPeakBytes(positive(columns.length > 5 ? columns[5] : ""));
            section = "";
        } else if (section.startsWith("GPU_ALLOCATION") && allocated.matches()) {
            host = requireNonNullElse(allocated.group(1), host);
            allocate(Integer.valueOf(allocated.group(2)), allocated.group(3));
        } else if (section.startsWith("RUNLIMIT")) {
            first(text, "^(\\d{1,9}(?:\\.\\d+)?) min")
                    .ifPresent(minutes -> job.runLimitSeconds = Math.round(Double.parseDouble(minutes) * 60));
        } else if (section.startsWith("PENDING REASONS") && !text.isEmpty() && job.startedAt == null) {
            job.reason = job.reason == null ? text : job.reason + " " + text;
        } else if (section.startsWith("EXTERNAL MESSAGES") && job.gpus.isEmpty()) {
            first(text, "(\\S+:gpus=\\S+)").ifPresent(job::allocate);
        } else if (text.startsWith("Effective: ") && section.startsWith("GPU REQ")) {
            job.gpuOptions = text.substring("Effective: ".length());
        } else if (text.startsWith("Effective: ") && !text.endsWith(" -")) {
            job.effective = text.substring("Effective: ".length());
        }
        first(text, "MAX MEM: ([^;]*)").ifPresent(size -> job.totals.setMemoryPeakBytes(positive(size)));
        first(text, "AVG MEM: ([^;]*)").ifPresent(size -> job.totals.setMemoryAverageBytes(positive(size)));
    }

    /** The table cuts long host names short, so its name is matched with the one host that begins with it. */
    private void allocate(Integer id, String model) {
        List<String> named = job.slots.keySet().stream()
                .filter(name -> name.equals(host) || (host.length() >= 15 && name.startsWith(host)))
                .toList();
        if (named.size() == 1) {
            models.put(named.get(0) + " " + id, model);
            List<GpuGrant> grants = new ArrayList<>(job.gpus.getOrDefault(HostName.shortName(named.get(0)), List.of()));
            grants.removeIf(grant -> id.equals(grant.getId()));
            grants.add(new GpuGrant(id, null, model, null, null, false));
            job.gpus.put(HostName.shortName(named.get(0)), grants);
        }
    }

    /** LSF prints 0 where it took no sample. */
    private static @Nullable Long positive(String size) {
        Long bytes = Sizes.bytes(size, null);
        return bytes == null || bytes == 0 ? null : bytes;
    }
}
