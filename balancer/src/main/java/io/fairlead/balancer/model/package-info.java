/** What the engine is told to serve, and what it reports. */
@NullMarked
package io.fairlead.balancer.model;

import org.jspecify.annotations.NullMarked;
