/** The decisions of forward and tunnel: which port, which way to the pods, and whose status it is. */
@NullMarked
package io.fairlead.cli.route;

import org.jspecify.annotations.NullMarked;
