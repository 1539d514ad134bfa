package io.fairlead.dist;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.fairlead");
    private static final Pattern MODULE = Pattern.compile(".*/(\\w+)/target/.*");

    /** The classes in packages of decisions that do I/O, read a clock or use Kubernetes' types. */
    private static final List<String> ADAPTERS = List.of("""
            kube.cache.Revision
            provider.nodeports.NodePortManager
            provider.nodeports.PortOwnership
            operator.bgp.BgpCache
            operator.bgp.BgpReconciler
            operator.claims.ApiClaimStore
            operator.claims.ServiceReader
            operator.dhcp.DhcpLeaseCache
            operator.dhcp.DhcpLeaseReconciler
            operator.dhcp.DhcpSurveyReconciler
            operator.endpoints.EndpointCache
            operator.nodes.HostCache
            operator.nodes.NodeCache
            operator.placement.AdvertisementReconciler
            operator.placement.PlacementReconciler
            operator.placement.ViewCache
            operator.pools.PoolCache
            operator.pools.PoolReconciler
            operator.shadow.BalancerCache
            operator.shadow.BalancerSwitch
            operator.shadow.PlainDaemonSet
            operator.shadow.ShadowCache
            operator.shadow.ShadowReconciler
            operator.shadow.ShadowSpec
            operator.shadow.ShadowWriter
            speaker.bgp.BgpRunner
            speaker.bgp.PeerPasswords
            speaker.bgp.PeerSessions
            speaker.bgp.UnnumberedLinks
            speaker.dhcp.DhcpCodec
            speaker.dhcp.DhcpRunner
            speaker.state.AudienceMerge
            speaker.state.ClusterFeed
            speaker.state.StateFile
            speaker.state.StateThread
            """.split("\\s+"));

    private static final Pattern IO_TYPES =
            Pattern.compile("(io\\.(fabric8|javaoperatorsdk|netty)|org\\.(pcap4j|slf4j)|java\\.nio\\.file)\\..*"
                    + "|io\\.fairlead\\.(api\\.client|operator\\.report|kubeconfig|kube(?!\\.cache))\\..*"
                    + "|java\\.(util\\.concurrent|nio\\.channels)\\..*(?<!Exception)|java\\.lang\\.Thread");
    private static final Pattern CLOCKS =
            Pattern.compile("java\\.lang\\.System\\.(nanoTime|currentTimeMillis)\\(\\)|java\\.time\\.\\w+\\.now\\(.*");

    private static String moduleOf(JavaClass type) {
        return MODULE.matcher(type.getSource().orElseThrow().getUri().toString())
                .replaceFirst("$1");
    }

    private static Stream<JavaClass> usedBy(String module) {
        return PRODUCT.stream()
                .filter(type -> moduleOf(type).equals(module))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType());
    }

    @Test
    void onlyTheOperatorStopsTheWorld() throws IOException {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getMethodCallsFromSelf().stream()
                                .anyMatch(call -> call.getName().equals("gc")
                                        || call.getTargetOwner().isEquivalentTo(HeapTrimmer.class)))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("HeapTrimmer", "OperatorCommand", "SpeakerCommand");
        assertThat(Files.readAllLines(Path.of("jvm.options")))
                .as("the flags with which a speaker's trims stop nothing")
                .contains("-XX:+UseG1GC", "-XX:+ExplicitGCInvokesConcurrent");
    }

    @ParameterizedTest
    @CsvSource({
        "model, ''",
        "crds, model",
        "cluster, model crds",
        "kubeconfig, model",
        "kube, model crds cluster kubeconfig",
        "provider, model crds cluster kube",
        "operator, model crds cluster kube provider",
        "speaker, model crds cluster kube bgp",
        "bgp, model",
        "proxy, model",
        "balancer, model crds cluster kube proxy",
        "cli, model crds cluster kube provider proxy"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String below) {
        assertThat(usedBy(module)
                        .filter(resideInAPackage("io.fairlead.."))
                        .map(ArchitectureTest::moduleOf)
                        .distinct())
                .contains(module)
                .isSubsetOf((module + " " + below).split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"model", "bgp", "proxy"})
    void knowsNoKubernetes(String module) {
        assertThat(usedBy(module)).isNotEmpty().noneMatch(resideInAPackage("io.fabric8.."));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.fairlead.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model..",
                "cluster..",
                "kube.cache",
                "provider.nodeports",
                "operator.allocation",
                "operator.claims",
                "operator.endpoints",
                "operator.jobs",
                "operator.nodes",
                "operator.dhcp..",
                "operator.placement",
                "operator.pools",
                "operator.request",
                "operator.bgp",
                "operator.shadow",
                "bgp.message",
                "bgp.session",
                "bgp.bfd",
                "speaker.bgp",
                "speaker.dhcp",
                "speaker.l2",
                "speaker.state",
                "proxy.schedule",
                "cli.diagnosis"
            })
    void decisionsHaveNoIoAndNoClock(String decisions) {
        JavaClasses inPackage = PRODUCT.that(resideInAPackage("io.fairlead." + decisions));
        assertThat(inPackage).isNotEmpty();
        assertThat(doingIo(inPackage)).isSubsetOf(ADAPTERS);
    }

    @Test
    void everyNamedAdapterExistsAndNeedsToBeNamed() {
        assertThat(ADAPTERS)
                .filteredOn(Predicate.not(doingIo(PRODUCT)::contains))
                .isEmpty();
    }

    /** Returns the top-level classes, named from after io.fairlead. */
    private static List<String> doingIo(JavaClasses classes) {
        return classes.stream()
                .filter(type -> Stream.concat(
                                type.getDirectDependenciesFromSelf().stream()
                                        .map(used -> IO_TYPES.matcher(used.getTargetClass()
                                                .getBaseComponentType()
                                                .getName())),
                                type.getCodeUnitAccessesFromSelf().stream()
                                        .map(call ->
                                                CLOCKS.matcher(call.getTarget().getFullName())))
                        .anyMatch(Matcher::matches))
                .map(type -> type.getName().replaceAll("^io\\.fairlead\\.|\\$.*", ""))
                .distinct()
                .toList();
    }

    private static Stream<String> callersOf(String methodPattern) {
        return PRODUCT.stream()
                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                .filter(call -> (call.getTargetOwner().getName() + "." + call.getName()).matches(methodPattern))
                .map(call -> call.getOriginOwner().getName().replaceAll(".*\\.|\\$.*", ""))
                .distinct();
    }

    @Test
    void thereIsOneWayToWatch() {
        assertThat(callersOf("io\\.fabric8\\..*\\.(watch|inform|runnableInformer)"))
                .containsExactly("ListWatch");
    }

    @Test
    void nothingReachesIntoALibrary() {
        assertThat(callersOf("java\\.lang\\..*\\.(setAccessible|privateLookupIn)"))
                .isEmpty();
    }

    @Test
    void noSynchronizedMethodCallsTheApiServer() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getMethods().stream())
                        .filter(method -> method.getModifiers().contains(JavaModifier.SYNCHRONIZED))
                        .flatMap(method -> method.getMethodCallsFromSelf().stream()))
                .isNotEmpty()
                .noneMatch(call -> call.getTargetOwner()
                        .getName()
                        .matches(".*\\.(client\\.dsl\\..*|Writes|ClaimStore|ClaimWriter)"));
    }
}
