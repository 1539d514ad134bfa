package io.fairlead.operator.pools;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.Reason;
import io.fairlead.api.checks.SelectorMistakes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.api.v1beta1.ServiceAllocation;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.addresses.Suffixes;
import io.fairlead.model.text.Text;
import io.fairlead.provider.nodeports.PortRange;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An IPAddressPool, parsed.
 *
 * @param ranges in the order written, and then its suffixes within the current prefix; empty if an entry cannot be read
 * @param offered the ranges without what lies below the typed address of a CIDR, which is given only on request
 * @param fault why it cannot be used
 */
public record Pool(
        String name,
        Map<String, String> labels,
        PoolSpec spec,
        List<AddressRange> ranges,
        List<AddressRange> offered,
        LanSource lan,
        List<String> warnings,
        @Nullable Refusal fault) {
    private static final int MOST_REMARKS = 5;
    private static final List<AddressRange> UNROUTABLE = Stream.of(
                    "0.0.0.0/8", "127.0.0.0/8", "224.0.0.0/4", "255.255.255.255", "::/127", "fe80::/10", "ff00::/8")
            .map(AddressRange::parse)
            .toList();

    public static Pool parse(String name, Map<String, String> labels, PoolSpec spec) {
        List<AddressRange> ranges = new ArrayList<>();
        List<AddressRange> offered = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        List<AddressRange> suffixes = new ArrayList<>();
        try {
            int entries = Math.max(spec.addresses().size(), spec.ipv6Suffixes().size());
            if ((entries == 0 && spec.dhcp() == null) || entries > PoolSpec.MAX_ENTRIES) {
                throw new IllegalArgumentException("A pool has 1 to " + PoolSpec.MAX_ENTRIES + " entries");
            }
            spec.ipv6Suffixes().forEach(entry -> addMerged(suffixes, parseSuffixes(entry)));
            dhcpServerOf(spec);
            for (String entry : spec.addresses()) {
                addMerged(ranges, parseEntry(entry));
                addMerged(offered, AddressRange.parseFromTyped(entry));
            }
            PortRange.of(spec.nodePorts());
        } catch (IllegalArgumentException unreadable) {
            Refusal fault = new Refusal(Reason.InvalidEntry, unreadable.getMessage() + ".");
            return new Pool(name, labels, spec, List.of(), List.of(), LanSource.NONE, List.of(), fault);
        }
        Stream.concat(spec.addresses().stream(), spec.ipv6Suffixes().stream())
                .flatMap(entry -> AddressRange.remarkOnHostBits(entry).stream())
                .limit(MOST_REMARKS)
                .forEach(warnings::add);
        Stream.ofNullable(spec.serviceAllocation()).flatMap(SelectorMistakes::in).forEach(warnings::add);
        LanSource lan = new LanSource(List.copyOf(suffixes), Prefixes.NONE, List.of(), "");
        return new Pool(
                name, labels, spec, List.copyOf(ranges), List.copyOf(offered), lan, List.copyOf(warnings), null);
    }

    /** A freshly parsed pool, with what the LAN now gives it. */
    public Pool on(Prefixes prefixes, DhcpLeases leases, String clusterUid) {
        LanSource now = new LanSource(lan.suffixes(), prefixes, leases() ? leases.inPool(name) : List.of(), clusterUid);
        List<AddressRange> all = new ArrayList<>(ranges);
        now.ranges().forEach(range -> addMerged(all, range));
        List<AddressRange> allOffered = new ArrayList<>(offered);
        Subnet prefix = prefixes.current();
        if (prefix != null && !lan.suffixes().isEmpty()) {
            spec.ipv6Suffixes()
                    .forEach(entry ->
                            addMerged(allOffered, Suffixes.within(prefix, AddressRange.parseFromTyped(entry))));
        }
        return new Pool(name, labels, spec, List.copyOf(all), List.copyOf(allOffered), now, warnings, fault);
    }

    private static AddressRange parseSuffixes(String entry) {
        AddressRange range = AddressRange.parse(entry);
        if (!Suffixes.isSuffix(range.last()) || range.first().value().signum() == 0) {
            throw new IllegalArgumentException(Text.quote(entry)
                    + " is no suffix. Give only the last four groups, from ::1 up, as in ::100-::1ff");
        }
        return range;
    }

    private static Optional<Ip> dhcpServerOf(PoolSpec spec) {
        Optional<Ip> server =
                Optional.ofNullable(spec.dhcp()).map(DhcpSettings::server).map(Ip::parse);
        if (server.filter(address -> address.family() != Family.IPv4).isPresent()) {
            throw new IllegalArgumentException("dhcp.server must be an IPv4 address");
        }
        return server;
    }

    public static boolean isUnroutable(Ip address) {
        return UNROUTABLE.stream().anyMatch(range -> range.contains(address));
    }

    private static AddressRange parseEntry(String entry) {
        AddressRange range = AddressRange.parse(entry);
        if (UNROUTABLE.stream().anyMatch(range::overlaps)) {
            throw new IllegalArgumentException(
                    Text.quote(entry)
                            + " covers loopback, link-local, multicast or unspecified addresses; use addresses of the nodes' LAN");
        }
        return range;
    }

    private static void addMerged(List<AddressRange> ranges, AddressRange added) {
        List<AddressRange> touched = Stream.concat(ranges.stream().filter(added::overlaps), Stream.of(added))
                .toList();
        ranges.removeAll(touched);
        ranges.add(new AddressRange(
                Collections.min(touched.stream().map(AddressRange::first).toList()),
                Collections.max(touched.stream().map(AddressRange::last).toList())));
    }

    Pool withFault(Refusal found) {
        return new Pool(name, labels, spec, ranges, offered, lan, warnings, found);
    }

    /** Whether a Service that has the address has it from this pool. */
    public boolean covers(Ip address) {
        return hasInRange(address) || lan.hasLeased(address) || lan.isFading(address);
    }

    public boolean leases() {
        return spec.dhcp() != null;
    }

    /** How many more leases it may ask for. */
    public int leasesLeft() {
        return spec.dhcp() == null
                ? 0
                : Math.max(0, spec.dhcp().limit() - lan.leases().size());
    }

    public String clusterId() {
        return Optional.ofNullable(spec.dhcp()).map(DhcpSettings::clusterID).orElse(lan.clusterUid());
    }

    public Optional<Ip> dhcpServer() {
        return dhcpServerOf(spec);
    }

    public Optional<String> dhcpInterface() {
        return Optional.ofNullable(spec.dhcp()).map(DhcpSettings::interfaceName);
    }

    /** Whether it is meant to give addresses of the family, even if it has none just now. */
    public boolean offers(Family family) {
        return !rangesOf(family).isEmpty()
                || (family == Family.IPv4 ? leases() : !lan.suffixes().isEmpty());
    }

    /** Whether the address is Fairlead's own to give to any Service. */
    public boolean hasInRange(Ip address) {
        return ranges.stream().anyMatch(range -> range.contains(address));
    }

    public List<AddressRange> rangesOf(Family family) {
        return ranges.stream().filter(range -> range.family() == family).toList();
    }

    /** Whether it may go to a Service that did not ask for it. */
    public boolean offers(Ip address) {
        return offered.stream().anyMatch(range -> range.contains(address));
    }

    public List<AddressRange> offeredOf(Family family) {
        return offered.stream().filter(range -> range.family() == family).toList();
    }

    public boolean skips(Ip address) {
        int lastByte = address.value().intValue() & 0xff;
        return avoidsBuggy(address.family()) && (lastByte == 0 || lastByte == 0xff);
    }

    private boolean avoidsBuggy(Family family) {
        return family == Family.IPv4 && requireNonNullElse(spec.avoidBuggyIPs(), false);
    }

    public BigInteger capacity(Family family) {
        BigInteger total = BigInteger.ZERO;
        for (AddressRange range : offeredOf(family)) {
            total = total.add(range.size());
            if (avoidsBuggy(family)) {
                long first = range.first().value().longValue();
                long last = range.last().value().longValue();
                long endingIn0 = last / 256 - (first - 1) / 256;
                long endingIn255 = (last + 1) / 256 - first / 256;
                total = total.subtract(BigInteger.valueOf(endingIn0 + endingIn255));
            }
        }
        return total;
    }

    public boolean sharesAcrossNamespaces() {
        return requireNonNullElse(spec.shareAcrossNamespaces(), false);
    }

    public boolean autoAssign() {
        return requireNonNullElse(spec.autoAssign(), true);
    }

    /** The claim, with this pool's name and settings. */
    public ClaimSpec govern(ClaimSpec claim) {
        return new ClaimSpec(
                claim.address(),
                name,
                claim.services(),
                requireNonNullElse(spec.announce(), true),
                requireNonNullElse(spec.conflictCheck(), true),
                claim.placement());
    }

    /** Lower comes first: numbered priorities, then other restricted pools, then unrestricted ones. */
    public long rank() {
        ServiceAllocation limits = spec.serviceAllocation();
        if (limits == null) {
            return Long.MAX_VALUE;
        }
        int priority = requireNonNullElse(limits.priority(), 0);
        return priority > 0 ? priority : Long.MAX_VALUE - 1;
    }

    public boolean selectsNamespacesByLabel() {
        return spec.serviceAllocation() != null
                && !spec.serviceAllocation().namespaceSelectors().isEmpty();
    }

    public boolean admits(String namespace, Map<String, String> namespaceLabels, Map<String, String> serviceLabels) {
        ServiceAllocation limits = spec.serviceAllocation();
        if (limits == null) {
            return true;
        }
        boolean namespaceFits = (limits.namespaces().isEmpty()
                        && limits.namespaceSelectors().isEmpty())
                || limits.namespaces().stream().anyMatch(each -> each.strip().equalsIgnoreCase(namespace))
                || Selector.anyMatches(limits.namespaceSelectors(), namespaceLabels);
        return namespaceFits && Selector.allows(limits.serviceSelectors(), serviceLabels);
    }
}
