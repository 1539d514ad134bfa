package io.fairlead.e2e.provider;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.LoadBalancerProviderContract;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;

class FileProviderTest extends LoadBalancerProviderContract {
    @TempDir
    Path folder;

    @Override
    protected LoadBalancerProvider startedProvider() {
        return new FileProvider(folder);
    }

    @Override
    protected Service service(String name) {
        return Manifests.service(name)
                .edit()
                .editMetadata()
                .withUid(UUID.randomUUID().toString())
                .endMetadata()
                .build();
    }
}
