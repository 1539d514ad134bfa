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
import io.fairlead.model.text.Text;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.request.Refusal;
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
 * @param sources in the order that they are tried
 * @param fault why it cannot be used
 */
public record Pool(
        String name,
        Map<String, String> labels,
        PoolSpec spec,
        List<AddressRange> ranges,
        List<AddressRange> offered,
        List<AddressSource> sources,
        List<String> warnings,
        @Nullable Refusal fault) {
    private static final int MOST_REMARKS = 5;
    private static final List<AddressRange> UNROUTABLE = Stream.of(
                    "0.0.0.0/8", "127.0.0.0/8", "224.0.0.0/4", "255.255.255.255", "::/127", "fe80::/10", "ff00::/8")
            .map(AddressRange::parse)
            .toList();

    public static Pool parse(String name, Map<String, String> labels, PoolSpec spec) {
        Optional<DhcpSource> dhcp = Optional.ofNullable(spec.dhcp()).map(each -> DhcpSource.of(each, List.of(), ""));
        try {
            PortRange.of(spec.nodePorts());
            if (spec.nodeAddresses() != null) {
                var sources = NodeSource.parse(name, spec, spec.nodeAddresses());
                return new Pool(name, labels, spec, List.of(), List.of(), sources, warningsOn(spec), null);
            }
            int entries = Math.max(spec.addresses().size(), spec.ipv6Suffixes().size());
            if ((entries == 0 && dhcp.isEmpty()) || entries > PoolSpec.MAX_ENTRIES) {
                throw new IllegalArgumentException("A pool has 1 to " + PoolSpec.MAX_ENTRIES + " entries");
            }
            Optional<PrefixSource> prefix = PrefixSource.parse(spec);
            dhcp.ifPresent(DhcpSource::server);
            var ranges = merged(List.of(), spec.addresses().stream().map(Pool::parseEntry));
            var offered = merged(List.of(), spec.addresses().stream().map(AddressRange::parseFromTyped));
            var sources = AddressSource.all(ranges, prefix, dhcp);
            return new Pool(name, labels, spec, ranges, offered, sources, warningsOn(spec), null);
        } catch (IllegalArgumentException unreadable) {
            Refusal fault = new Refusal(Reason.InvalidEntry, unreadable.getMessage() + ".");
            var sources = AddressSource.all(List.of(), Optional.empty(), dhcp);
            return new Pool(name, labels, spec, List.of(), List.of(), sources, List.of(), fault);
        }
    }

    private static List<String> warningsOn(PoolSpec spec) {
        Stream<String> remarks = Stream.concat(spec.addresses().stream(), spec.ipv6Suffixes().stream())
                .flatMap(entry -> AddressRange.remarkOnHostBits(entry).stream())
                .limit(MOST_REMARKS);
        return Stream.of(
                        remarks,
                        Stream.ofNullable(spec.serviceAllocation()).flatMap(SelectorMistakes::in),
                        Stream.ofNullable(spec.nodeAddresses()).flatMap(SelectorMistakes::in))
                .flatMap(sentences -> sentences)
                .toList();
    }

    /** A freshly parsed pool, with what the LAN now gives it. */
    public Pool on(Prefixes prefixes, DhcpLeases leases, String clusterUid) {
        if (isOfNodes()) {
            return this;
        }
        Optional<PrefixSource> prefix =
                source(PrefixSource.class).map(each -> new PrefixSource(each.suffixes(), each.offered(), prefixes));
        Optional<DhcpSource> dhcp =
                Optional.ofNullable(spec.dhcp()).map(each -> DhcpSource.of(each, leases.inPool(name), clusterUid));
        return new Pool(
                name,
                labels,
                spec,
                merged(ranges, prefix.stream().flatMap(each -> prefixes.complete(each.suffixes()))),
                merged(offered, prefix.stream().flatMap(each -> prefixes.complete(each.offered()))),
                AddressSource.all(ranges, prefix, dhcp),
                warnings,
                fault);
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

    /** Returns the ranges and then the added ones, with those that overlap made one. */
    static List<AddressRange> merged(List<AddressRange> ranges, Stream<AddressRange> added) {
        List<AddressRange> all = new ArrayList<>(ranges);
        added.forEach(range -> {
            List<AddressRange> touched = Stream.concat(all.stream().filter(range::overlaps), Stream.of(range))
                    .toList();
            all.removeAll(touched);
            all.add(new AddressRange(
                    Collections.min(touched.stream().map(AddressRange::first).toList()),
                    Collections.max(touched.stream().map(AddressRange::last).toList())));
        });
        return List.copyOf(all);
    }

    Pool withFault(Refusal found) {
        return new Pool(name, labels, spec, ranges, offered, sources, warnings, found);
    }

    public Stream<AddressSource> sourcesOf(Family family) {
        return sources.stream().filter(source -> source.family() == family);
    }

    <T extends AddressSource> Optional<T> source(Class<T> kind) {
        return sources.stream().filter(kind::isInstance).map(kind::cast).findFirst();
    }

    public boolean isOfNodes() {
        return spec.nodeAddresses() != null;
    }

    public boolean hasDhcp() {
        return spec.dhcp() != null;
    }

    /** For a pool without DHCP, it returns a source that has no lease and room for none. */
    public DhcpSource dhcp() {
        return source(DhcpSource.class).orElse(DhcpSource.NONE);
    }

    public Optional<String> dhcpInterface() {
        return Optional.ofNullable(spec.dhcp()).map(DhcpSettings::interfaceName);
    }

    /** Whether a Service that has the address has it from this pool. */
    public boolean covers(Ip address) {
        return hasInRange(address)
                || sources.stream().anyMatch(source -> source.provides(address) || source.isFading(address));
    }

    /** Whether a source has the address to give, apart from the ranges. */
    public boolean provides(Ip address) {
        return sources.stream().anyMatch(source -> source.provides(address));
    }

    /** Returns the other Service for which a source keeps a free address. */
    Optional<String> keptFor(Inquiry inquiry, Ip address) {
        return sources.stream()
                .flatMap(source -> source.keptFor(inquiry, this, address).stream())
                .findFirst();
    }

    /** Whether it is meant to give addresses of the family, even if it has none just now. */
    public boolean offers(Family family) {
        return sourcesOf(family).findAny().isPresent();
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
        return claim.inPool(
                name, requireNonNullElse(spec.announce(), true), requireNonNullElse(spec.conflictCheck(), true));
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
