package io.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleLeasesTest {
    @ParameterizedTest
    @CsvSource({"operator, 10:00:29, 1", "operator, 10:00:31, 0", "'', 10:00:01, 0"})
    void aLeaseRunsOutByTheClustersClockAndNotThisMachines(String holder, String time, int held) throws IOException {
        String list = """
                {"items": [{"spec": {
                  "holderIdentity": "%s", "renewTime": "2024-03-01T10:00:00.000000Z", "leaseDurationSeconds": 15}}]}
                """.formatted(holder);
        Reply leases = new Reply(200, Json.MAPPER.readTree(list), "Fri, 01 Mar 2024 " + time + " GMT");

        assertThat(RoleLeases.held(leases)).hasSize(held);
    }

    @Test
    void aHolderWhoseClockIsBehindStillHoldsIt() throws IOException {
        String list = """
                {"items": [{"metadata": {"managedFields": [{"time": "2024-03-01T10:00:00Z"}]}, "spec": {
                  "holderIdentity": "pi", "renewTime": "1970-01-01T00:00:00.000000Z", "leaseDurationSeconds": 15}}]}
                """;

        assertThat(RoleLeases.held(new Reply(200, Json.MAPPER.readTree(list), "Fri, 01 Mar 2024 10:00:05 GMT")))
                .hasSize(1);
    }
}
