package io.fairlead.proxy.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BudgetsTest {
    @Test
    void theReserveGoesOnlyToServicesBelowTheirShare() {
        ConnectionBudget budget = new ConnectionBudget(10, 4);
        budget.shareAmong(2);
        assertThat(IntStream.range(0, 99).filter(_ -> budget.tryOpen("greedy")).count())
                .isEqualTo(10);
        assertThat(IntStream.range(0, 99).filter(_ -> budget.tryOpen("late")).count())
                .isEqualTo(2);
        IntStream.range(0, 3).forEach(_ -> budget.closed("greedy"));
        assertThat(List.of(budget.tryOpen("late"), budget.tryOpen("late"))).containsExactly(true, false);
    }

    @Test
    void theServiceThatHoldsMostLosesItsOldestHolders() {
        BufferBudget<String> budget = new BufferBudget<>(100);
        budget.hold("quiet", "oldest of all", 10);
        budget.hold("greedy", "first", 30);
        budget.hold("greedy", "second", 30);
        assertThat(budget.hold("greedy", "first", 60)).isEmpty();
        assertThat(budget.hold("quiet", "new", 10)).containsExactly("first");
        assertThat(budget.heldBytes()).isEqualTo(50);
    }

    @Test
    void onlyTheFirstQuarterIsLentAndLoansCountTowardsTheLimit() {
        BufferBudget<String> budget = new BufferBudget<>(100);
        budget.hold("web", "stalled", 5);
        assertThat(List.of(budget.lend(21), budget.lend(20), budget.lend(1))).containsExactly(false, true, false);
        assertThat(budget.isShort()).isFalse();
        assertThat(budget.hold("web", "stalled", 80)).isEmpty();
        assertThat(budget.isShort()).isTrue();
        assertThat(budget.hold("web", "late", 1)).containsExactly("stalled");
        budget.takeBack(20);
        assertThat(budget.heldBytes()).isOne();
    }
}
