/** What a role serves to the kubelet's probes and to Prometheus. */
@NullMarked
package io.fairlead.kube.health;

import org.jspecify.annotations.NullMarked;
