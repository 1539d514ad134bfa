package io.fairlead.cli.report;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.readers.Json;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of one kind that a report may hold. A field that is not named here is left out. */
record SafeFields(Map<String, SafeFields> fields) {
    static final List<Class<? extends HasMetadata>> OWN_KINDS = List.of(
            BGPPeer.class,
            IPAddressPool.class,
            L2Advertisement.class,
            BGPAdvertisement.class,
            BFDProfile.class,
            Community.class,
            Speaker.class,
            AddressClaim.class,
            DHCPLease.class,
            EndpointProbe.class);

    /** The labels and annotations whose values are shown. */
    private static final Pattern KEYS = Pattern.compile("""
            fairlead\\.io/(addresses|pool|node|hostname|address-overlap
                |balance|max-concurrency|queue-timeout|proxy-protocol
                |node-ports-released|node-ports-moved|provisional|reserved|moves|origin|origin-uid|serving|speaker
                |also-served-classes|default-class|provider-classes|build-id
                |service-proxy|without-ipv6|deprecated-prefixes)
            |metallb\\.(io|universe\\.tf)/(loadBalancerIPs|address-pool|ip-allocated-from-pool)
            |kubernetes\\.io/(hostname|os|arch|service-name|metadata\\.name)|metadata\\.name
            |app\\.kubernetes\\.io/(name|component|version|managed-by)|helm\\.sh/chart
            """, Pattern.COMMENTS);

    /** The words of a container's command and arguments that are shown. */
    private static final Pattern ARGUMENTS = Pattern.compile("""
            java|-cp|io\\.fairlead\\.dist\\.Fairlead|@?/app/[\\w./:-]+
            |-D(java\\.library\\.path|jna\\.[a-z.]+)=(/app/jni|/tmp|true)|-Xmn\\d+m|-XX:MaxRAM=\\$\\(MEMORY_LIMIT\\)
            |operator|speaker|balancer|cleanup
            |--(namespace|http-address|http-port|log-level|node-name|state-dir|drain-seconds
                |serve-classless|default-class|also-serve-class|provider-jar
                |failover-time|burst-rate|service-proxy-health-port|answer-ping)=[\\w./:$()-]*
            """, Pattern.COMMENTS);

    private static final String METADATA = """
            metadata(name namespace uid generation resourceVersion creationTimestamp deletionTimestamp finalizers
                labels annotations ownerReferences(kind name))
            """;
    private static final String CONTAINER = """
            (name image imagePullPolicy command args env(name value valueFrom) resources securityContext
                ports(name containerPort hostPort protocol))
            """;
    private static final String POD_SPEC = """
            spec(nodeName hostNetwork serviceAccountName priorityClassName runtimeClassName securityContext nodeSelector
                affinity tolerations(key operator effect) containers%1$s initContainers%1$s)
            """.formatted(CONTAINER);
    /** Without a terminated container's message, which is whatever the container wrote. */
    private static final String STATE = "(running waiting terminated(reason exitCode signal startedAt finishedAt))";

    private static final String CONTAINER_STATUS =
            "(name image imageID ready started restartCount state%1$s lastState%1$s)".formatted(STATE);

    static final SafeFields SERVICE = parse("""
            spec(type loadBalancerClass loadBalancerIP loadBalancerSourceRanges allocateLoadBalancerNodePorts
                clusterIPs externalIPs ipFamilies ipFamilyPolicy ports selector sessionAffinity healthCheckNodePort
                externalTrafficPolicy internalTrafficPolicy trafficDistribution publishNotReadyAddresses)
            status(loadBalancer conditions)""");
    static final SafeFields SLICE = parse("addressType ports endpoints(addresses conditions nodeName targetRef(name))");
    static final SafeFields NODE = parse("""
            spec(unschedulable podCIDRs taints(key effect))
            status(addresses conditions capacity(cpu memory)
                nodeInfo(kubeletVersion kernelVersion osImage containerRuntimeVersion architecture))""");
    static final SafeFields LEASE =
            parse("spec(holderIdentity acquireTime renewTime leaseDurationSeconds leaseTransitions)");
    static final SafeFields POD = parse(POD_SPEC
            + "status(phase reason message startTime podIPs conditions containerStatuses%1$s initContainerStatuses%1$s)"
                    .formatted(CONTAINER_STATUS));
    static final SafeFields WORKLOAD = parse("""
            spec(replicas strategy updateStrategy template(metadata(labels annotations) %s))
            status(observedGeneration conditions replicas readyReplicas updatedReplicas
                desiredNumberScheduled updatedNumberScheduled numberReady)""".formatted(POD_SPEC));
    static final SafeFields EVENT = parse("""
            involvedObject(kind namespace name) type reason message source reportingComponent
            count firstTimestamp lastTimestamp eventTime""");

    /** Returns the fields that this version knows of one of Fairlead's kinds, since a later one may add a secret. */
    static SafeFields of(Class<? extends HasMetadata> kind) {
        SafeFields safe = parse("");
        properties(Json.MAPPER.constructType(kind))
                .filter(part -> Set.of("spec", "status").contains(part.getName()))
                .forEach(part -> safe.fields.put(part.getName(), declared(part.getPrimaryType())));
        return safe;
    }

    private static SafeFields declared(JavaType type) {
        if (type.isCollectionLikeType()) {
            return declared(type.getContentType());
        }
        Map<String, SafeFields> fields = new HashMap<>();
        if (type.isRecordType()) {
            properties(type).forEach(field -> fields.put(field.getName(), declared(field.getPrimaryType())));
        }
        return new SafeFields(fields);
    }

    private static Stream<BeanPropertyDefinition> properties(JavaType type) {
        return Json.MAPPER.getDeserializationConfig().introspect(type).findProperties().stream();
    }

    /** Reads names, each with its own fields in brackets unless all of those are safe. */
    private static SafeFields parse(String names) {
        return parse(Pattern.compile("\\w+\\(?|\\)")
                .matcher(METADATA + names)
                .results()
                .map(MatchResult::group)
                .iterator());
    }

    private static SafeFields parse(Iterator<String> words) {
        Map<String, SafeFields> fields = new HashMap<>();
        while (words.hasNext()) {
            String word = words.next();
            if (word.equals(")")) {
                break;
            }
            fields.put(word.replace("(", ""), word.endsWith("(") ? parse(words) : new SafeFields(Map.of()));
        }
        return new SafeFields(fields);
    }

    /** Returns what is safe within a field, or null if the field is to be left out. */
    @Nullable
    SafeFields within(String field) {
        return fields.isEmpty() ? this : fields.get(field);
    }

    static boolean isSafeKey(String key) {
        return KEYS.matcher(key).matches();
    }

    static boolean isSafeArgument(String word) {
        return ARGUMENTS.matcher(word).matches();
    }
}
