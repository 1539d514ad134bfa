package io.fairlead.operator.claims;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import java.util.BitSet;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class AddressSetTest {
    @Test
    void theSetOfTakenAddressesFindsTheSameGapsAsASearchWould() {
        Random random = new Random(1);
        Ip base = Ip.parse("2001:db8::ffff:ffff:ffff:fff0");
        AddressSet set = new AddressSet();
        BitSet model = new BitSet();
        for (int i = 0; i < 5_000; i++) {
            int n = random.nextInt(32);
            model.set(n, random.nextInt(3) > 0);
            Consumer<Ip> change = model.get(n) ? set::add : set::remove;
            change.accept(base.plus(n));
            int start = random.nextInt(32);
            assertThat(set.firstGapFrom(base.plus(start))).isEqualTo(base.plus(model.nextClearBit(start)));
        }
    }
}
