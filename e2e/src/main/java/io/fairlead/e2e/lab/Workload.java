package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fairlead.api.Names;
import io.fairlead.model.time.Timers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pod of the installed chart, resolved as a kubelet would resolve it.
 *
 * @param image what it runs from, if not from the launcher
 */
public record Workload(
        Path launcher,
        @Nullable UnpackedImage image,
        Container container,
        List<String> args,
        Map<String, String> environment,
        String token) {
    static Workload of(Lab lab, PodSpec pod, String podName, String nodeName) {
        Container container = pod.getContainers().getFirst();
        Map<String, String> fields = Map.of(
                "metadata.name",
                podName,
                "metadata.uid",
                uidOf(lab, podName),
                "metadata.namespace",
                Names.DEFAULT_NAMESPACE,
                "spec.nodeName",
                nodeName);
        Map<String, String> environment = new HashMap<>();
        for (EnvVar variable : container.getEnv()) {
            environment.put(
                    variable.getName(),
                    variable.getValueFrom() == null
                            ? variable.getValue()
                            : requireNonNull(
                                    fields.get(variable.getValueFrom()
                                            .getFieldRef()
                                            .getFieldPath()),
                                    variable.getName()));
        }
        if (lab.fairlead.hurries()) {
            environment.put(
                    "JDK_JAVA_OPTIONS",
                    "-D" + Timers.PROPERTY + "=" + lab.fairlead.timers().speedUp());
            environment.put(
                    "FAIRLEAD_JAVA_OPTIONS",
                    lab.fairlead.classArchives.flagFor(container.getArgs().getFirst()));
        }
        MountedObjects mounted = MountedObjects.of(lab.api, pod);
        environment.replaceAll((_, value) -> mounted.resolve(value));
        List<String> args = container.getArgs().stream()
                .map(mounted::resolve)
                .map(arg -> Pattern.compile("\\$\\((\\w+)\\)")
                        .matcher(arg)
                        .replaceAll(name -> environment.get(name.group(1))))
                .toList();
        String token = lab.api
                .serviceAccounts()
                .inNamespace(Names.DEFAULT_NAMESPACE)
                .withName(pod.getServiceAccountName())
                .tokenRequest()
                .getStatus()
                .getToken();
        return new Workload(lab.fairlead.launcher(), lab.fairlead.image(), container, args, environment, token);
    }

    /** Empty where the lab has made no Pod object. */
    private static String uidOf(Lab lab, String podName) {
        Pod pod = lab.api
                .pods()
                .inNamespace(Names.DEFAULT_NAMESPACE)
                .withName(podName)
                .get();
        return pod == null ? "" : pod.getMetadata().getUid();
    }

    /** With another value for a flag that it has. */
    public Workload with(String flag, String value) {
        List<String> changed = args.stream()
                .map(arg -> arg.startsWith(flag + "=") ? flag + "=" + value : arg)
                .toList();
        return new Workload(launcher, image, container, changed, environment, token);
    }

    /** In the kernel's lower-case spelling. */
    public List<String> capabilities() {
        return container.getSecurityContext().getCapabilities().getAdd().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Runs the role with the pod's arguments, environment, token and capabilities. Volumes become folders. */
    public Daemon start(Host host, String name, String... moreArgs) {
        if (image != null) {
            return Io.get(() -> image.run(this, host, name, moreArgs));
        }
        Map<String, String> all = new HashMap<>(environment);
        all.put(
                "KUBECONFIG",
                ControlPlane.writeKubeconfig(Lab.WORK.resolve(name + ".kubeconfig"), token)
                        .toString());
        List<String> command = new ArrayList<>(List.of(
                "setpriv",
                "--no-new-privs",
                "--inh-caps=-all",
                "--bounding-set=-all"
                        + capabilities().stream().map(each -> ",+" + each).collect(joining()),
                launcher.toString()));
        for (String arg : args) {
            boolean isVolume =
                    container.getVolumeMounts().stream().anyMatch(mount -> arg.endsWith("=" + mount.getMountPath()));
            command.add(isVolume ? arg.replace("=", "=" + Lab.WORK.resolve(name)) : arg);
        }
        command.addAll(List.of(moreArgs));
        return host.start(name, all, command);
    }
}
