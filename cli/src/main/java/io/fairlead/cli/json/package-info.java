/** Reads the API server as plain JSON. */
@NullMarked
package io.fairlead.cli.json;

import org.jspecify.annotations.NullMarked;
