/** How every role reads from and writes to the API server. */
@NullMarked
package io.fairlead.api.client;

import org.jspecify.annotations.NullMarked;
