/** The DHCP client (RFC 2131): state machines that are told the time, and what runs them on the wire. */
@NullMarked
package io.fairlead.speaker.dhcp;

import org.jspecify.annotations.NullMarked;
