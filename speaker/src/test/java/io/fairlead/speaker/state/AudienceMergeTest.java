package io.fairlead.speaker.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.AddressClaim;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class AudienceMergeTest {
    private static final String GONE = "gone";

    private String shown = GONE;
    private final AudienceMerge<AddressClaim> merge = mergeWith(Runnable::run);

    private AudienceMerge<AddressClaim> mergeWith(Executor afterGrace) {
        return new AudienceMerge<>(
                claim -> shown = claim.getMetadata().getResourceVersion(), _ -> shown = GONE, afterGrace);
    }

    private static AddressClaim claim(int version) {
        AddressClaim claim = new AddressClaim();
        claim.getMetadata().setName("192.0.2.1");
        claim.getMetadata().setResourceVersion(Integer.toString(version));
        return claim;
    }

    @Test
    void aClaimThatLeavesOneWatchJustBeforeItArrivesInTheOtherIsNeverGone() {
        List<Runnable> waiting = new ArrayList<>();
        AudienceMerge<AddressClaim> patient = mergeWith(waiting::add);
        patient.common.changed(claim(8));
        patient.common.deleted(claim(8));
        assertThat(shown).isEqualTo("8");
        patient.own.changed(claim(9));
        waiting.removeFirst().run();
        assertThat(shown).isEqualTo("9");

        patient.own.deleted(claim(9));
        waiting.removeFirst().run();
        assertThat(shown).isEqualTo(GONE);
    }

    @Test
    void aClaimThatHasArrivedInOneWatchOutlivesItsDeletionFromTheOther() {
        merge.common.changed(claim(8));
        merge.own.changed(claim(10));
        merge.common.changed(claim(9));
        merge.common.deleted(claim(9));
        assertThat(shown).isEqualTo("10");
    }

    @Test
    void howeverTheWatchesLagTheLastStateIsShown() {
        Random random = new Random(1);
        List<AudienceMerge<AddressClaim>.Side> sides = List.of(merge.common, merge.own);
        int nowhere = 2;
        int place = nowhere;
        int version = 0;
        for (int round = 0; round < 2_000; round++) {
            List<Deque<Runnable>> events = List.of(new ArrayDeque<>(), new ArrayDeque<>());
            for (int write = random.nextInt(5); write >= 0; write--) {
                AddressClaim claim = claim(++version);
                int from = place;
                int to = random.nextInt(3);
                if (from != nowhere && from != to) {
                    events.get(from).add(() -> sides.get(from).deleted(claim));
                }
                if (to != nowhere) {
                    events.get(to).add(() -> sides.get(to).changed(claim));
                }
                place = to;
            }
            while (!events.stream().allMatch(Deque::isEmpty)) {
                Deque<Runnable> watch = events.get(random.nextInt(2));
                if (!watch.isEmpty()) {
                    watch.remove().run();
                }
            }
            assertThat(shown).isEqualTo(place == nowhere ? GONE : Integer.toString(version));
        }
    }

    @Test
    void aRestoredClaimIsShownThoughItsVersionIsLower() {
        merge.own.changed(claim(100));
        merge.common.changed(claim(50));
        merge.own.deleted(claim(100));
        assertThat(shown).isEqualTo("50");
    }

    @Test
    void aLateEventIsNotShownOnceItsOwnWatchHasGoneOn() {
        merge.own.changed(claim(10));
        merge.common.changed(claim(9));
        merge.own.deleted(claim(10));
        merge.common.changed(claim(12));
        merge.own.deleted(claim(10));
        assertThat(shown).isEqualTo("12");
    }
}
