package org.jobmeter.node.doctor;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.collector.dcgm.Dcgm;
import org.jobmeter.collector.gpu.Driver;
import org.jobmeter.collector.gpu.PauseFiles;
import org.jobmeter.collector.job.KernelFiles;
import org.jobmeter.node.Collecting;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Gpu;

/** The driver, the sources of SM activity, and the numbering of GPUs. */
public record GpuChecks(Settings settings, Path root, String library) {
    public List<Check> all() {
        if (Collecting.pauses(settings).stream().anyMatch(PauseFiles::isRequested)) {
            return List.of(Check.warning(
                    "driver",
                    "left alone, since the collector is paused",
                    "When done, run `jobmeter collect resume`."));
        }
        List<Check> checks = new ArrayList<>();
        boolean hasBoards = hasNvidiaBoards();
        checks.add(
                hasBoards && Files.exists(root.resolve("sys/module/nouveau"))
                        ? Check.problem(
                                "nouveau",
                                "it is loaded, and keeps NVIDIA's driver from the GPUs",
                                "Put `blacklist nouveau` in /etc/modprobe.d, rebuild the initramfs, and reboot.")
                        : Check.ok("nouveau", "it holds no NVIDIA GPU"));
        try (Driver driver = new Driver(library)) {
            Optional<Driver.Facts> facts = driver.open();
            if (facts.isPresent()) {
                checks.addAll(List.of(
                        driver(facts.get()),
                        activity(facts.get()),
                        numbering(facts.get().gpus())));
            } else if (hasBoards || !driver.absence().endsWith("not found")) {
                checks.add(Check.problem(
                        "driver",
                        driver.absence(),
                        "Make `nvidia-smi` work for this user. After a driver upgrade, reload the module or reboot."));
            } else {
                checks.add(Check.ok("driver", "no NVIDIA GPU or driver here: CPU and memory are measured"));
            }
        }
        return checks;
    }

    /** PCI devices of NVIDIA's in the class of display controllers. */
    private boolean hasNvidiaBoards() {
        return Stream.of(requireNonNullElse(
                        root.resolve("sys/bus/pci/devices").toFile().listFiles(), new File[0]))
                .map(File::toPath)
                .anyMatch(device -> KernelFiles.text(device.resolve("vendor")).startsWith("0x10de")
                        && KernelFiles.text(device.resolve("class")).startsWith("0x03"));
    }

    private static Check driver(Driver.Facts facts) {
        String found = "version %s, NVML %s, GPUs: %s"
                .formatted(facts.version(), facts.libraryVersion(), facts.gpus().size());
        return facts.hidden() == 0
                ? Check.ok("driver", found)
                : Check.problem(
                        "driver",
                        found + ", and " + facts.hidden() + " that it does not show",
                        "See `dmesg` for a lost GPU. Run outside any job, with the right to open /dev/nvidia*.");
    }

    private Check activity(Driver.Facts facts) {
        if (facts.withGpm().size() == facts.gpus().size()) {
            return Check.ok("dcgm", "not needed: NVML's GPM gives SM activity on every GPU");
        }
        Optional<Dcgm> dcgm = Collecting.dcgm(settings);
        if (dcgm.isEmpty()) {
            return Check.skipped("dcgm", "collect.dcgm is off");
        }
        try {
            Map.Entry<String, Boolean> answer = dcgm.get().probe();
            String found = "connected through " + answer.getKey();
            return answer.getValue() || settings.choice(Setting.COLLECT_DCGM, Dcgm.Use.class) == Dcgm.Use.PROFILE
                    ? Check.ok("dcgm", found)
                    : Check.warning(
                            "dcgm",
                            found + ", but no client has it measure SM activity",
                            "Set collect.dcgm=profile, if users need not run Nsight on this node.");
        } catch (Failure failure) {
            return Check.warning(
                    "dcgm",
                    Failure.describe(failure) + ", so there is no SM activity",
                    "Install DCGM 3 or 4 and start nv-hostengine, or set collect.dcgm-address, or collect.dcgm=off.");
        }
    }

    private Check numbering(List<Gpu> gpus) {
        if (gpus.stream().allMatch(gpu -> Objects.equals(gpu.getIndex(), gpu.getMinor()))) {
            return Check.ok("gpu ids", "minor numbers and NVML's indices agree");
        }
        String pairs = gpus.stream()
                .map(gpu -> "index " + gpu.getIndex() + " is /dev/nvidia" + gpu.getMinor())
                .collect(Collectors.joining(", "));
        return Check.warning(
                "gpu ids",
                pairs + "; the scheduler's ids are taken as " + settings.text(Setting.ACCOUNT_GPU_IDS),
                "If reports have the note GPU_MISMATCH, change account.gpu-ids where `account` runs.");
    }
}
