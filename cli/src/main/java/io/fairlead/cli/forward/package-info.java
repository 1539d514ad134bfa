/** fairlead forward, and the way to pods through the API server's port-forward. */
@NullMarked
package io.fairlead.cli.forward;

import org.jspecify.annotations.NullMarked;
