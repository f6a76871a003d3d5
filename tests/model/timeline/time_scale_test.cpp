#include "model/timeline/time_scale.h"
#include "model/timeline/time_ticks.h"

#include <gmock/gmock.h>

namespace rdmascope {
namespace {

/// Years of uptime, at which a double no longer holds nanoseconds.
constexpr Time lateOrigin(300'000'000'000'000'000);

TEST(TimeScale, FoldsOnlySilencesOverATenthOfTheRange) {
    const TimeRange silences[] = {{lateOrigin + 1s, lateOrigin + 1900ms}, {lateOrigin + 2s, lateOrigin + 9s}};
    const TimeScale scale({lateOrigin, lateOrigin + 10s}, 340, silences);
    ASSERT_EQ(scale.breaks().size(), 1U);
    EXPECT_DOUBLE_EQ(scale.x(lateOrigin + 2s), 200);
    EXPECT_DOUBLE_EQ(scale.x(lateOrigin + 9s), 240);
    EXPECT_DOUBLE_EQ(scale.x(lateOrigin + 10s), 340);
    for (int x = 0; x <= 340; ++x)
        EXPECT_NEAR(scale.x(scale.timeAt(x)), x, 1e-6);

    EXPECT_TRUE(TimeScale({lateOrigin + 3s, lateOrigin + 8s}, 340, silences).breaks().empty()) << "all silence";
    EXPECT_TRUE(TimeScale({lateOrigin + 1950ms, lateOrigin + 2090ms}, 340, silences).breaks().empty())
        << "under 100 ms";
}

TEST(TimeScale, PanningGetsThroughASilenceAtTheEdge) {
    const TimeRange silences[] = {{lateOrigin + 1s, lateOrigin + 500s}};
    const TimeScale scale({lateOrigin, lateOrigin + 3s}, 140, silences);
    EXPECT_EQ(scale.panned(-50), (TimeRange{lateOrigin + 500ms, lateOrigin + 500s + 100ms}));
}

TEST(TimeScale, ZoomKeepsThePointedTimeAndStopsAtAMicrosecond) {
    TimeScale scale({lateOrigin, lateOrigin + 100s}, 1000);
    for (int step = 0; step < 80; ++step)
        scale = TimeScale(keptWithin(scale.zoomed(250, 1.5), {lateOrigin, lateOrigin + 100s}), 1000);
    EXPECT_EQ(scale.range().length(), 1us);
    EXPECT_NEAR(scale.x(lateOrigin + 25s), 250, 10);
}

TEST(TimeScale, MarginsIgnoreWhatIsFolded) {
    const TimeRange silences[] = {{lateOrigin + 10ms, lateOrigin + 20s}};
    const TimeRange shown = withMargins({lateOrigin, lateOrigin + 20s + 10ms}, silences);
    EXPECT_THAT(lateOrigin - shown.start, testing::AllOf(testing::Gt(1ms), testing::Lt(5ms)));
}

TEST(TimeTicks, AreFullTimesOrOneTimeAndOffsets) {
    const auto labelsOf = [](std::int64_t start, Duration length, Duration step) {
        std::vector<std::string> words;
        for (const TimeTick& tick : timeTicks({Time(start), Time(start) + length}, step))
            words.push_back(tick.label);
        return words;
    };
    EXPECT_THAT(labelsOf(83'620'999'000, 1s, 500ms), testing::ElementsAre("84.0 s", "84.5 s"));
    EXPECT_THAT(labelsOf(87'437'013'000, 50us, 20us), testing::ElementsAre("87.437020 s", "+20 µs", "+40 µs"));
    EXPECT_THAT(labelsOf(87'437'013'000, 600ns, 500ns), testing::ElementsAre("87.437013000 s", "+500 ns"));
    EXPECT_EQ(roundStep(2.1e6), 5ms);
}

} // namespace
} // namespace rdmascope
