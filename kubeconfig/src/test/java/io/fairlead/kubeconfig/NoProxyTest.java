package io.fairlead.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoProxyTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''                     | localhost          | true",
                "''                     | [::1]:6443         | true",
                "', ,'                  | api.test           | false",
                "*                      | api.test           | true",
                "other, API.test        | Api.Test           | true",
                "api.test               | eu.api.test        | true",
                "api.test               | myapi.test         | false",
                ".api.test              | api.test           | false",
                "*.api.test             | eu.api.test        | true",
                "api.test:443           | api.test           | true",
                "api.test:443           | api.test:6443      | false",
                "192.0.2.0/24           | 192.0.2.9          | true",
                "192.0.2.0/29,a/b       | 192.0.2.9          | false",
                "2.9                    | 192.0.2.9          | false",
                "2001:db8:0::1          | [2001:db8::1]      | true",
                "[2001:db8::1]:6443     | [2001:db8::1]:6443 | true",
                "2001:db8::/32          | [2001:db8::1]      | true"
            })
    void followsGo(String list, String server, boolean direct) {
        assertThat(NoProxy.covers(list, Url.parse("https://" + server).orElseThrow()))
                .isEqualTo(direct);
    }
}
