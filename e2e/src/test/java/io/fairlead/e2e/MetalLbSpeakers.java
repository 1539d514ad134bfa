package io.fairlead.e2e;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSetSpec;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Plays the DaemonSet controller and the kubelets for MetalLB's speakers. Each is a BIRD that advertises one address. */
final class MetalLbSpeakers implements AutoCloseable {
    private record Pod(PodTemplateSpec template, Daemon bird) {}

    private final Map<Host, Pod> pods = new HashMap<>();
    private final Repeater controller;

    MetalLbSpeakers(Lab lab, Router router, Ip address) {
        controller = new Repeater(() -> {
            DaemonSetSpec spec = lab.api
                    .apps()
                    .daemonSets()
                    .inNamespace("metallb-system")
                    .withName("speaker")
                    .require()
                    .getSpec();
            PodTemplateSpec template = spec.getTemplate();
            boolean rolls = !spec.getUpdateStrategy().getType().equals("OnDelete");
            for (var member : lab.api.nodes().list().getItems()) {
                Host node = lab.node(member.getMetadata().getName());
                boolean wanted = member.getMetadata()
                        .getLabels()
                        .entrySet()
                        .containsAll(template.getSpec().getNodeSelector().entrySet());
                Pod pod = pods.get(node);
                if (pod == null && wanted) {
                    pods.put(node, new Pod(template, router.peerWithBirdOn(node, Stream.of(address), 0)));
                } else if (pod != null && (!wanted || (rolls && !pod.template.equals(template)))) {
                    pod.bird.stop();
                    pods.remove(node);
                }
            }
        });
    }

    @Override
    public void close() {
        try {
            controller.close();
        } finally {
            pods.values().forEach(pod -> pod.bird.kill());
        }
    }
}
