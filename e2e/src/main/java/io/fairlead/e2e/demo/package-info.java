/** The guided tour behind ./dev demo. */
@NullMarked
package io.fairlead.e2e.demo;

import org.jspecify.annotations.NullMarked;
