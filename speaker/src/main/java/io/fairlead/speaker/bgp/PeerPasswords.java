package io.fairlead.speaker.bgp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the peers' passwords. It asks for them by name, so that a speaker needs no right to list or watch Secrets. */
final class PeerPasswords implements AutoCloseable {
    private static final Duration REREAD = Duration.ofMillis(Timers.IN_USE.passwordRereadMs());

    /** The last that were read, by peer. They stay in use whatever a later reading finds wrong. */
    final Map<String, String> known = new ConcurrentHashMap<>();

    final Map<String, String> troubles = new ConcurrentHashMap<>();

    private final KubernetesClient client;
    private final String namespace;
    private final Runnable changed;
    private final WorkQueue<String> due = new WorkQueue<>("read a BGP password", Duration.ZERO, this::read);
    private volatile Map<String, NodePeer> wanted = Map.of();
    private long rereadAtNanos = System.nanoTime();

    PeerPasswords(KubernetesClient client, String namespace, Runnable changed) {
        this.client = client;
        this.namespace = namespace;
        this.changed = changed;
        due.start();
    }

    /** Call it often. It does not block. */
    void follow(List<NodePeer> peers) {
        Map<String, NodePeer> signed =
                peers.stream().filter(NodePeer::signed).collect(toMap(NodePeer::name, peer -> peer));
        if (!signed.equals(wanted) || System.nanoTime() - rereadAtNanos >= 0) {
            wanted = signed;
            rereadAtNanos = System.nanoTime() + REREAD.toNanos();
            known.keySet().retainAll(signed.keySet());
            troubles.keySet().retainAll(signed.keySet());
            signed.keySet().forEach(due::add);
        }
    }

    private void read(String name) {
        NodePeer peer = wanted.get(name);
        if (peer == null) {
            return;
        }
        String secret = peer.secret();
        try {
            String password = secret == null ? fromPeer(name) : fromSecret(secret);
            if (password.isEmpty() || password.getBytes(UTF_8).length > PeerSpec.LONGEST_PASSWORD) {
                troubles.put(name, "The password must have 1 to " + PeerSpec.LONGEST_PASSWORD + " bytes.");
                return;
            }
            troubles.remove(name);
            if (!password.equals(known.put(name, password))) {
                changed.run();
            }
        } catch (UserError missing) {
            troubles.put(name, String.valueOf(missing.getMessage()));
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            troubles.put(
                    name,
                    secret == null
                            ? "The speakers may not read BGPPeers. Give them the verb get on bgppeers."
                            : "The speakers may not read the Secret %s. Add its name to the chart's value speaker.bgpSecrets."
                                    .formatted(Text.quote(secret)));
        }
    }

    private String fromPeer(String name) {
        BGPPeer peer = client.resources(BGPPeer.class).withName(name).get();
        return peer == null ? "" : requireNonNullElse(peer.getSpec().password(), "");
    }

    private String fromSecret(String name) {
        Secret secret = client.secrets().inNamespace(namespace).withName(name).get();
        String encoded = secret == null ? null : secret.getData().get("password");
        if (encoded == null) {
            throw new UserError("There is no Secret %s with the key password in the namespace %s."
                    .formatted(Text.quote(name), namespace));
        }
        // A line's end comes from echo or a file, and no router's configuration could hold it.
        return new String(Base64.getDecoder().decode(encoded), UTF_8).replaceFirst("[\r\n]+$", "");
    }

    @Override
    public void close() {
        due.close();
    }
}
