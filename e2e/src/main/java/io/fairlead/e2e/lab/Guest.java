package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A virtual machine, with a kernel of its own. ./dev node builds its disk from e2e/guest. */
public final class Guest implements AutoCloseable {
    public static final Path FILES = Lab.CHECKOUT.resolve("e2e/guest");
    public static final String OWN_ARCHITECTURE = System.getProperty("os.arch").replace("aarch64", "arm64");

    private static final Path BUILT = Lab.CHECKOUT.resolve("e2e/target/guests");

    /** eth0 is up from the start. The others are on the same LAN, and wait for a test to use them. */
    private static final int INTERFACES = 4;

    /** Its name and addresses. Commands go through {@link #sh}, since it is no namespace. */
    public final Host host;

    /** What it sees as /logs. */
    public final Path logs;

    private final Path folder;
    private final Daemon qemu;

    private record Hardware(String architecture, int memoryMb, int interfaces) {}

    /** One on the lab's LAN. Returns once it takes commands. What is in {@link #share} beforehand is there for its boot. */
    public Guest(String name, int number, String architecture) {
        this(name, number, new Hardware(architecture, 3072, INTERFACES));
    }

    /** One with room for a whole cluster, and with no network, so that it needs no lab and every pull fails at once. */
    public static Guest unplugged(String name) {
        return new Guest(name, 0, new Hardware(OWN_ARCHITECTURE, 6144, 0));
    }

    private Guest(String name, int number, Hardware hardware) {
        host = new Host(name, Ip.parse("198.18.0." + number), Ip.parse("fd00:18::" + number));
        folder = requireNonNull(share(name).getParent());
        logs = Lab.LOGS.resolve(name);
        Host.CONTROL.run("rm", "-rf", logs.toString());
        Io.run(() -> Files.createDirectories(logs));
        Host.CONTROL.sh("cd %s; mkfifo commands.in commands.out monitor.in monitor.out".formatted(folder));
        Host.CONTROL.run("cp", "--recursive", FILES.resolve("share").toString(), folder.toString());
        List<String> command = new ArrayList<>(List.of(BUILT.resolve("qemu/run").toString()));
        command.addAll(machine(hardware));
        command.addAll(boot(number, hardware.architecture));
        for (int nic = 0; nic < hardware.interfaces; nic++) {
            command.addAll(plugIn(number, nic));
        }
        qemu = Host.CONTROL.start(name + "-console", Map.of(), command);
        Io.run(() -> Files.createSymbolicLink(folder.resolve("console"), qemu.logFile()));
        awaitBoot();
    }

    /** The folder that the guest of this name sees as /share. */
    public static Path share(String name) {
        return Io.get(() -> Files.createDirectories(Lab.WORK.resolve(name).resolve("share")));
    }

    private static List<String> machine(Hardware hardware) {
        boolean arm = hardware.architecture.equals("arm64");
        String board = arm ? "qemu-system-aarch64 -machine virt,gic-version=max" : "qemu-system-x86_64 -machine q35";
        String emulated = " -accel tcg,tb-size=2048 -cpu " + (arm ? "cortex-a76" : "Westmere");
        boolean accelerated = hardware.architecture.equals(OWN_ARCHITECTURE) && hasKvm();
        return words(board + (accelerated ? " -accel kvm -cpu host" : emulated) + " -m " + hardware.memoryMb
                + " -smp 2 -nodefaults -display none -serial stdio -device virtio-rng-pci");
    }

    /** Some virtual machines have the device without the processor's support. */
    private static boolean hasKvm() {
        return Files.isWritable(Path.of("/dev/kvm"))
                && (OWN_ARCHITECTURE.equals("arm64")
                        || Host.CONTROL
                                        .attempt("grep", "-qwE", "vmx|svm", "/proc/cpuinfo")
                                        .exitCode()
                                == 0);
    }

    private List<String> boot(int number, String architecture) {
        Path built = BUILT.resolve(host.name());
        List<String> flags = new ArrayList<>(List.of(
                "-kernel",
                built.resolve("kernel").toString(),
                "-initrd",
                built.resolve("initramfs").toString(),
                "-drive",
                "if=virtio,format=raw,snapshot=on,file=" + escaped(built.resolve("disk")),
                "-virtfs",
                "local,mount_tag=logs,security_model=none,path=" + escaped(logs),
                "-append",
                // At fixed addresses, the emulator need not translate a program anew for each start.
                "console=%s quiet mitigations=off norandmaps NAME=%s NUMBER=%d"
                        .formatted(architecture.equals("arm64") ? "ttyAMA0" : "ttyS0", host.name(), number)));
        flags.addAll(words("""
                -virtfs local,path=%1$s/share,mount_tag=share,security_model=none
                -chardev pipe,id=commands,path=%1$s/commands -device virtio-serial-pci
                -device virtserialport,chardev=commands
                -chardev pipe,id=monitor,path=%1$s/monitor -mon monitor -pidfile %1$s/pid""".formatted(folder)));
        return flags;
    }

    private List<String> plugIn(int number, int nic) {
        Host.CONTROL.sh("ip tuntap add dev %1$s mode tap; ip link set dev %1$s master lan up".formatted(port(nic)));
        return words("""
                -netdev tap,id=eth%1$d,ifname=%2$s,script=no,downscript=no
                -device virtio-net-pci,netdev=eth%1$d,romfile=,mac=02:00:00:00:%3$d:0%1$d""".formatted(nic, port(nic), number));
    }

    /** The first is named after the guest, as {@link Lan} expects of any machine. */
    private String port(int nic) {
        return nic == 0 ? host.name() : host.name() + nic;
    }

    private static String escaped(Path path) {
        return path.toString().replace(",", ",,");
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }

    private void awaitBoot() {
        Path booted = folder.resolve("share/booted");
        Cluster.eventually().alias(host.name() + " to boot").until(() -> {
            if (!qemu.isAlive() || qemu.log().contains("Kernel panic")) {
                throw new IllegalStateException("The guest did not boot:\n" + qemu.log());
            }
            return Files.deleteIfExists(booted);
        });
    }

    /** Returns the output, and throws if the script fails. */
    public String sh(String script) {
        return Host.CONTROL.run(enter(List.of("sh", "-ec", script)).toArray(String[]::new));
    }

    /** The command as it must be started outside the guest. */
    public List<String> enter(List<String> command) {
        return Stream.concat(
                        Stream.of(
                                "env",
                                "GUEST=" + host.name(),
                                FILES.resolve("bin/guest").toString()),
                        command.stream())
                .toList();
    }

    public Mac mac(String link) {
        return Mac.parse(sh("cat /sys/class/net/" + link + "/address").strip());
    }

    /** Puts an image's archive into containerd, where the kubelet finds it. */
    public void load(Path archive) {
        Io.run(() -> Files.copy(archive, folder.resolve("share/image.tar"), StandardCopyOption.REPLACE_EXISTING));
        sh("ctr --namespace k8s.io images import /share/image.tar");
    }

    /** As pulling or pushing in the cable does. */
    public void setCarrier(String link, boolean on) {
        tell("set_link " + link + (on ? " on" : " off"));
    }

    /** As the reset button does, but for first writing the disk's cache out. Returns once it takes commands again. */
    public void reboot() {
        sh("sync");
        tell("system_reset");
        awaitBoot();
    }

    private void tell(String monitorCommand) {
        Io.run(() -> Files.writeString(folder.resolve("monitor.in"), monitorCommand + "\n"));
    }

    /** The kubelet deletes a pod's log with the pod, so this keeps copies of those that are there now. */
    public void saveLogs() {
        sh("cp -r /var/log/pods /logs");
    }

    @Override
    public void close() {
        qemu.kill();
    }
}
