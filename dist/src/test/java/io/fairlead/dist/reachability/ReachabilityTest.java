package io.fairlead.dist.reachability;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.dist.Fairlead;
import io.fairlead.dist.SpeakerCommand;
import io.fairlead.speaker.SpeakerRole;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What can be known of the native program's metadata without building it. */
class ReachabilityTest {
    private static final String KEPT_BY_HAND =
            "/META-INF/native-image/io.fairlead/fairlead-dist/reachability-metadata.json";
    private static final String NETTYS_JNI =
            "/META-INF/native-image/io.netty/netty-transport-classes-epoll/jni-config.json";
    private static Map<String, JsonNode> derived;

    @BeforeAll
    static void derive() throws Exception {
        List<Path> code = new ArrayList<>();
        for (Class<?> type : List.of(Fairlead.class, IPAddressPool.class, SpeakerRole.class)) {
            code.add(Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI()));
        }
        derived = DerivedMetadata.of(code)
                .get("reflection")
                .valueStream()
                .collect(Collectors.toMap(entry -> entry.get("type").asText(), entry -> entry));
    }

    private static List<String> methodsOf(Class<?> type) {
        assertThat(derived).containsKey(type.getName());
        return derived.get(type.getName()).path("methods").findValuesAsText("name");
    }

    @Test
    void everyFieldOfAResourceCanBeReadAndWritten() {
        assertThat(methodsOf(PoolSpec.class))
                .containsAll(Stream.of(PoolSpec.class.getRecordComponents())
                        .map(part -> part.getName())
                        .toList());
        assertThat(derived.get(PoolSpec.class.getName())
                        .path("allDeclaredConstructors")
                        .asBoolean())
                .isTrue();
        assertThat(methodsOf(CustomResource.class)).contains("setSpec", "getStatus");
        assertThat(methodsOf(ObjectMeta.class)).contains("setName", "setAdditionalProperty");
    }

    @Test
    void aKindThatTheCodeUsesBringsItsListAndNoBuilder() {
        assertThat(derived).containsKeys(Secret.class.getName(), SecretList.class.getName());
        assertThat(methodsOf(Secret.class)).contains("getData").doesNotContain("edit", "toBuilder");
        assertThat(derived).doesNotContainKey(PersistentVolume.class.getName());
    }

    @Test
    void everyFlagCanBeSet() {
        assertThat(derived.get(SpeakerCommand.class.getName())
                        .path("allDeclaredFields")
                        .asBoolean())
                .isTrue();
        assertThat(derived.get("io.fairlead.dist.RoleOptions").findValuesAsText("name"))
                .contains("logLevel");
        assertThat(derived).containsKey("io.fairlead.dist.Fairlead$BuildVersion");
    }

    /** The builder passes over an entry that names nothing, so a library's new version could open a gap unnoticed. */
    @Test
    void whatIsKeptByHandStillExists() throws IOException {
        JsonNode entries = resource(KEPT_BY_HAND).get("reflection");

        assertThat(entries).isNotEmpty().allSatisfy(entry -> {
            JsonNode name = entry.get("type").isTextual() ? entry.get("type") : entry.at("/type/proxy/0");
            Class<?> type = Class.forName(
                    name.asText().replace("[]", ""), false, getClass().getClassLoader());
            List<String> methods = Stream.<Executable>concat(
                            Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
                    .map(ReachabilityTest::signatureOf)
                    .toList();
            entry.path("methods")
                    .forEach(method -> assertThat(methods)
                            .contains(method.get("name").asText()
                                    + method.get("parameterTypes")
                                            .valueStream()
                                            .map(JsonNode::asText)
                                            .toList()));
            entry.path("fields")
                    .forEach(field -> assertThat(type.getDeclaredFields())
                            .extracting(Field::getName)
                            .contains(field.get("name").asText()));
        });
    }

    /** Netty names these without their constructors. One is thrown for each socket option that the kernel lacks. */
    @Test
    void nettysCLibraryCanThrowEachOfItsExceptions() throws IOException {
        List<String> exceptions = new ArrayList<>();
        for (JsonNode entry : resource(NETTYS_JNI)) {
            String name = entry.get("name").asText();
            if (name.matches(".*(Exception|Error)") && !entry.has("methods")) {
                exceptions.add(name);
            }
        }

        assertThat(resource(KEPT_BY_HAND).get("reflection"))
                .filteredOn(entry -> entry.path("jniAccessible").asBoolean()
                        && entry.at("/methods/0/parameterTypes/0").asText().equals(String.class.getName()))
                .extracting(entry -> entry.get("type").asText())
                .containsAll(exceptions);
        assertThat(exceptions).contains("io.netty.channel.ChannelException");
    }

    private static JsonNode resource(String name) throws IOException {
        return new ObjectMapper().readTree(ReachabilityTest.class.getResourceAsStream(name));
    }

    private static String signatureOf(Executable member) {
        return (member instanceof Method ? member.getName() : "<init>")
                + Stream.of(member.getParameterTypes()).map(Class::getTypeName).toList();
    }
}
