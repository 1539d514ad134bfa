package io.fairlead.e2e.lab;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** The ConfigMaps and Secrets that a pod mounts, as folders under {@link Lab#WORK}. */
record MountedObjects(Map<String, Path> byMountPath) {
    static MountedObjects of(KubernetesClient api, PodSpec pod) {
        Map<String, Path> folders = new HashMap<>();
        for (VolumeMount mount : pod.getContainers().getFirst().getVolumeMounts()) {
            pod.getVolumes().stream()
                    .filter(volume -> volume.getName().equals(mount.getName()))
                    .map(volume -> files(api, volume))
                    .filter(files -> !files.isEmpty())
                    .forEach(files -> folders.put(mount.getMountPath(), Io.get(() -> write(files))));
        }
        return new MountedObjects(folders);
    }

    /** By name, in Base64. */
    private static Map<String, String> files(KubernetesClient api, Volume volume) {
        if (volume.getConfigMap() != null) {
            return api.configMaps()
                    .inNamespace(Names.DEFAULT_NAMESPACE)
                    .withName(volume.getConfigMap().getName())
                    .require()
                    .getBinaryData();
        }
        return volume.getSecret() == null
                ? Map.of()
                : api.secrets()
                        .inNamespace(Names.DEFAULT_NAMESPACE)
                        .withName(volume.getSecret().getSecretName())
                        .require()
                        .getData();
    }

    private static Path write(Map<String, String> files) throws IOException {
        Path folder = Files.createTempDirectory(Lab.WORK, "volume");
        for (var file : files.entrySet()) {
            Files.write(folder.resolve(file.getKey()), Base64.getDecoder().decode(file.getValue()));
        }
        return folder;
    }

    /** Returns an argument or a variable's value, with each mount's path replaced by its folder. */
    String resolve(String text) {
        String resolved = text;
        for (var mount : byMountPath.entrySet()) {
            resolved = resolved.replace(mount.getKey(), mount.getValue().toString());
        }
        return resolved;
    }
}
