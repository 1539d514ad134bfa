/** fairlead cleanup: takes back what an uninstall leaves behind. */
@NullMarked
package io.fairlead.cli.cleanup;

import org.jspecify.annotations.NullMarked;
