/** What a role keeps on its node, for a restart while the API server is away. */
@NullMarked
package io.fairlead.kube.state;

import org.jspecify.annotations.NullMarked;
