/** What the build runs on the command's libraries. */
@NullMarked
package io.fairlead.cli.packaging;

import org.jspecify.annotations.NullMarked;
