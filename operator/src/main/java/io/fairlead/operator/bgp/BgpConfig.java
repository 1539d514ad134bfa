package io.fairlead.operator.bgp;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.checks.PeerReader;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.model.routing.RouteCommunity;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.Map;

/**
 * What users have written about BGP, each kind by name. Its readers throw {@link IllegalArgumentException} with a message for the user.
 *
 * @param peers the oldest first
 * @param namespace Fairlead's own
 */
record BgpConfig(
        Map<String, PeerSpec> peers,
        Map<String, BgpAdvertisementSpec> advertisements,
        Map<String, BfdSpec> profiles,
        List<Community.Alias> aliases,
        String namespace) {

    NodePeer readPeer(String name, PeerSpec spec, String nodesRouterId) {
        String profile = Text.name(requireNonNullElse(spec.bfdProfile(), ""));
        if (!profile.isEmpty() && !profiles.containsKey(profile)) {
            throw new IllegalArgumentException("There is no BFDProfile %s.%s"
                    .formatted(Text.quote(profile), Spelling.didYouMean(profile, profiles.keySet())));
        }
        PeerSpec.SecretName secret = spec.passwordSecret();
        if (secret != null
                && !Text.name(requireNonNullElse(secret.namespace(), namespace)).equals(namespace)) {
            throw new IllegalArgumentException("The password's Secret must be in the namespace " + namespace);
        }
        return PeerReader.read(name, spec, profiles.get(profile), nodesRouterId);
    }

    List<String> readCommunities(BgpAdvertisementSpec spec) {
        return spec.communities().stream()
                .map(this::readCommunity)
                .distinct()
                .sorted()
                .toList();
    }

    private String readCommunity(String typed) {
        List<String> values = aliases.stream()
                .filter(alias -> Text.name(alias.name()).equals(Text.name(typed)))
                .map(alias -> RouteCommunity.parse(alias.value()).toString())
                .distinct()
                .toList();
        if (values.size() > 1) {
            throw new IllegalArgumentException("The Communities give %s several values: %s"
                    .formatted(Text.quote(typed), String.join(", ", values)));
        }
        if (values.isEmpty() && !typed.contains(":")) {
            throw new IllegalArgumentException("No Community has the name %s.%s"
                    .formatted(
                            Text.quote(typed),
                            Spelling.didYouMean(
                                    Text.name(typed),
                                    aliases.stream().map(Community.Alias::name).toList())));
        }
        return values.isEmpty() ? RouteCommunity.parse(typed).toString() : values.getFirst();
    }
}
