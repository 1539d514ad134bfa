package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What else in a cluster commonly breaks a load balancer.
 *
 * @param running the containers of the DaemonSets and Deployments that have a ready pod
 * @param looseIpvs whether kube-proxy is set to IPVS mode without strictARP
 * @param unread the kinds that the user may not read
 */
public record Surroundings(List<Container> running, boolean looseIpvs, List<OwnPod> ownPods, List<String> unread) {
    /** {@code workload} is namespace/name. */
    public record Container(String workload, String image, Map<String, String> environment) {}

    /** {@code build} is its image, with the chart's buildId if there is one. */
    public record OwnPod(String name, String build) {}

    private static final String SEPARATE =
            "Unless each has its own loadBalancerClass and its own addresses, the two overwrite each other's work.";

    private static final List<Rival> RIVALS = List.of(
            new Rival(
                    "MetalLB",
                    image("metallb[/-](speaker|controller)"),
                    SEPARATE + " \"fairlead init --from-metallb\" helps you switch."),
            new Rival("The ServiceLB of k3s", image("klipper-lb"), SEPARATE + " Start k3s with --disable=servicelb."),
            // Without that setting it only holds the control plane's address.
            new Rival(
                    "kube-vip",
                    image("kube-vip").and(each -> "true".equalsIgnoreCase(each.environment.get("svc_enable"))),
                    SEPARATE + " Set its svc_enable to false."),
            new Rival("PureLB", image("purelb/(allocator|lbnodeagent)"), SEPARATE),
            new Rival("OpenELB", image("openelb(-speaker|-controller)?"), SEPARATE),
            new Rival("LoxiLB", image("kube-loxilb"), SEPARATE));

    private record Rival(String title, Predicate<Container> runsIn, String cure) {}

    /** From any registry, with any tag or digest. */
    private static Predicate<Container> image(String name) {
        Pattern named = Pattern.compile("(.*/)?" + name + "([:@][^/]*)?");
        return container -> named.matcher(container.image).matches();
    }

    List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        for (Rival rival : RIVALS) {
            List<String> workloads = running.stream()
                    .filter(rival.runsIn)
                    .map(Container::workload)
                    .distinct()
                    .toList();
            if (!workloads.isEmpty()) {
                problems.add(Hop.Installation.warning(
                        "AnotherLoadBalancer",
                        "%s runs here too, as %s. %s".formatted(rival.title, Text.some(workloads), rival.cure)));
            }
        }
        if (looseIpvs) {
            problems.add(
                    Hop.Installation.fault(
                            "StrictArpOff",
                            "kube-proxy is set to IPVS mode without strictARP, so every node answers ARP for every address. Set ipvs.strictARP to true with \"kubectl edit configmap kube-proxy -n kube-system\", and restart kube-proxy's pods."));
        }
        Map<String, List<String>> podsByBuild =
                ownPods.stream().collect(groupingBy(OwnPod::build, TreeMap::new, mapping(OwnPod::name, toList())));
        if (podsByBuild.size() > 1) {
            problems.add(Hop.Installation.warning(
                    "MixedVersions",
                    "Fairlead's pods run different builds: %s. If no upgrade is under way, find the stuck rollout with \"kubectl rollout status\"."
                            .formatted(podsByBuild.entrySet().stream()
                                    .map(each -> each.getKey() + " in " + Text.some(each.getValue()))
                                    .collect(joining("; ")))));
        }
        return problems;
    }
}
