package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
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
                            : resolve(variable.getValueFrom(), fields, container));
        }
        environment.putAll(launcherSettings(lab.fairlead, container));
        MountedObjects mounted = MountedObjects.of(lab.api, pod);
        environment.replaceAll((_, value) -> mounted.resolve(value));
        List<String> args = container.getArgs().stream()
                .map(mounted::resolve)
                .map(arg -> expand(arg, environment))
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

    private static String resolve(EnvVarSource source, Map<String, String> fields, Container container) {
        if (source.getResourceFieldRef() != null) {
            return Long.toString(memoryLimitOf(container));
        }
        String path = source.getFieldRef().getFieldPath();
        return requireNonNull(fields.get(path), path);
    }

    static String expand(String word, Map<String, String> environment) {
        return Pattern.compile("\\$\\((\\w+)\\)").matcher(word).replaceAll(name -> environment.get(name.group(1)));
    }

    /** In bytes. */
    public static long memoryLimitOf(Container container) {
        return Quantity.getAmountInBytes(container.getResources().getLimits().get("memory"))
                .longValue();
    }

    /** The variables by which bin/fairlead runs the role as the container's command would, and hurries it. */
    private static Map<String, String> launcherSettings(Installation fairlead, Container container) {
        RoleRuntime runtime = RoleRuntime.of(container);
        String timers = "-D" + Timers.PROPERTY + "=" + fairlead.timers().speedUp();
        Map<String, String> settings = new HashMap<>(Map.of(RoleRuntime.VARIABLE, runtime.value()));
        if (runtime == RoleRuntime.NATIVE) {
            settings.put("FAIRLEAD_JAVA_OPTIONS", timers + " -XX:MaxRAM=" + memoryLimitOf(container));
        } else if (fairlead.hurries()) {
            settings.put("JDK_JAVA_OPTIONS", timers);
            settings.put(
                    "FAIRLEAD_JAVA_OPTIONS",
                    fairlead.classArchives.flagFor(container.getArgs().getFirst()));
        }
        return settings;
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

    /** With the command that the chart gives its role on that runtime. */
    public Workload on(RoleRuntime runtime) {
        String rendered = Host.CONTROL.run(Helm.template(
                Installation.CHART,
                "--set=runtime=" + runtime.value(),
                "--show-only=templates/" + container.getName() + ".yaml"));
        JsonNode command = new KubernetesSerialization()
                .unmarshal(rendered, JsonNode.class)
                .at("/spec/template/spec/containers/0/command");
        Container changed = container
                .edit()
                .withCommand(command.valueStream().map(JsonNode::asText).toList())
                .build();
        return new Workload(launcher, image, changed, args, environment, token);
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
