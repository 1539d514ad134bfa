/** A provider that configures an HAProxy outside the cluster, through the agent on its host. */
@NullMarked
package io.fairlead.examples.haproxy;

import org.jspecify.annotations.NullMarked;
